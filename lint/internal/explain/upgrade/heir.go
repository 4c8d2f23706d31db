package upgrade

import (
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// An heir needs clearLikeness of the 3 that name, content and template can give,
// or minLikeness if no other object that is gone is more like it.
const clearLikeness, minLikeness = 0.6, 0.2

// findHeirs pairs each object that is gone with the new one that is most like it.
func (c *Comparison) findHeirs() map[render.ID]*object {
	heirs, common := map[render.ID]*object{}, commonWords(c.before.output, c.after.output)
	gone, added := c.before.output.without(c.after.output), c.after.output.without(c.before.output)
	for _, old := range gone {
		best := minLikeness
		for _, o := range added {
			likeness := likenessOf(old, o, common)
			isNearer := func(rival *object) bool { return rival.Kind == old.Kind && likenessOf(rival, o, common) > likeness }
			if likeness > best && (likeness >= clearLikeness || !slices.ContainsFunc(gone, isNearer)) {
				heirs[old.ID], best = o, likeness
			}
		}
	}
	return heirs
}

func likenessOf(old, o *object, common map[string]bool) float64 {
	if !mayInherit(o, old) {
		return 0
	}
	ownWords := func(o *object) []string {
		return slices.DeleteFunc(words(o.Name), func(word string) bool { return common[word] })
	}
	// A subchart's object may lack the parent's name, or have it in addition.
	likeness := (overlap(ownWords(old), ownWords(o))+max(share(ownWords(old), ownWords(o)), share(ownWords(o), ownWords(old))))/2 + overlap(old.lines(), o.lines())
	if path.Base(old.document.Template) == path.Base(o.document.Template) {
		likeness += overlap(words(old.document.Template), words(o.document.Template))
	}
	return likeness
}

func mayInherit(o, old *object) bool {
	return o.Kind == old.Kind && o.Group == old.Group || o.runsPods() && old.runsPods() || old.isClaim() && len(o.claimTemplates()) > 0
}

// commonWords returns those that most names have, such as the release's and the chart's.
func commonWords(outputs ...output) map[string]bool {
	counts, total := map[string]int{}, 0
	for _, objects := range outputs {
		for id := range objects {
			total++
			for _, word := range distinct(words(id.Name)) {
				counts[word]++
			}
		}
	}
	common := map[string]bool{}
	for word, count := range counts {
		common[word] = 4*count > 3*total
	}
	return common
}

// findLines returns each scalar of the object with its address, apart from the
// labels, which say the same of all objects in a release.
func (o *object) findLines() (lines []string) {
	for at, value := range scalars(nil, o.manifest()) {
		if len(at) > 1 && !at.has("labels") && !at.has("matchLabels") {
			lines = append(lines, at.keys()+"="+value)
		}
	}
	return lines
}

// heirOf returns what an old object is in the new output: itself, its heir, or nil.
func (c *Comparison) heirOf(old render.ID) *object {
	if same := c.after.output[old]; same != nil {
		return same
	}
	return c.heirs()[old]
}
