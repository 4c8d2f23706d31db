package upgrade

import (
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// An heir needs clearLikeness of the 3 that name, content and template can give,
// or minLikeness if no other object that is gone is more like it.
const clearLikeness, minLikeness = 0.6, 0.2

// findHeirs pairs each object that is gone with the new one that is most like it.
func (c *Comparison) findHeirs() map[object.ID]*object.Object {
	heirs := map[object.ID]*object.Object{}
	common := commonWords(slices.Concat(c.before.output.All(), c.after.output.All()))
	gone, added := c.before.output.Without(c.after.output), c.after.output.Without(c.before.output)
	lines := map[*object.Object][]string{}
	for _, o := range slices.Concat(gone, added) {
		lines[o] = contentOf(o)
	}
	likenessOf := func(old, o *object.Object) float64 {
		if !mayInherit(o, old) {
			return 0
		}
		return likenessOfNames(old, o, common) + overlap(lines[old], lines[o])
	}
	for _, old := range gone {
		best := minLikeness
		for _, o := range added {
			likeness := likenessOf(old, o)
			isNearer := func(rival *object.Object) bool { return rival.Kind == old.Kind && likenessOf(rival, o) > likeness }
			if likeness > best && (likeness >= clearLikeness || !slices.ContainsFunc(gone, isNearer)) {
				heirs[old.ID], best = o, likeness
			}
		}
	}
	return heirs
}

// likenessOfNames compares the names of two objects, and those of their templates.
func likenessOfNames(old, o *object.Object, common map[string]bool) float64 {
	ownWords := func(o *object.Object) []string {
		return slices.DeleteFunc(words(o.Name), func(word string) bool { return common[word] })
	}
	// A subchart's object may lack the parent's name, or have it in addition.
	was, is := ownWords(old), ownWords(o)
	likeness := (overlap(was, is) + max(share(was, is), share(is, was))) / 2
	if path.Base(old.Template) == path.Base(o.Template) {
		likeness += overlap(words(old.Template), words(o.Template))
	}
	return likeness
}

func mayInherit(o, old *object.Object) bool {
	isSameKind := o.Kind == old.Kind && o.Group == old.Group && isHeadless(o) == isHeadless(old)
	doSameJob := runsPods(o) && runsPods(old) || isConfiguration(o) && isConfiguration(old)
	takesClaim := isClaim(old) && len(claimTemplates(o)) > 0
	return isSameKind || doSameJob || takesClaim
}

// commonWords returns those that most names have, such as the release's and the chart's.
func commonWords(objects []*object.Object) map[string]bool {
	counts, common := map[string]int{}, map[string]bool{}
	for _, o := range objects {
		for _, word := range distinct(words(o.Name)) {
			counts[word]++
			common[word] = 4*counts[word] > 3*len(objects)
		}
	}
	return common
}

// contentOf returns each scalar of an object with its address, apart from the
// labels, which say the same of all objects in a release.
func contentOf(o *object.Object) (lines []string) {
	for _, l := range linesIn(nil, o.Manifest()) {
		if len(l.at) > 1 && !l.at.Has("labels") && !l.at.Has("matchLabels") {
			lines = append(lines, l.at.Keys()+"="+l.text)
		}
	}
	return lines
}

// heirOf returns what an old object is in the new output: itself, its heir, or nil.
func (c *Comparison) heirOf(old object.ID) *object.Object {
	if same := c.after.output.Get(old); same != nil {
		return same
	}
	return c.heirs()[old]
}
