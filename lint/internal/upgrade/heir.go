package upgrade

import (
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/render"
)

// minLikeness is what an heir needs of the 3 that names, content and template can give.
const minLikeness = 0.6

// findHeirs pairs each object that is gone with the new one that is most like it.
func (c *Comparison) findHeirs() map[render.ID]*object {
	heirs, added := map[render.ID]*object{}, c.after.output.without(c.before.output)
	common := commonWords(c.before.output, c.after.output)
	ownWords := func(o *object) []string {
		return slices.DeleteFunc(words(o.Name), func(word string) bool { return common[word] })
	}
	for _, old := range c.before.output.without(c.after.output) {
		best := minLikeness
		for _, o := range added {
			if !mayInherit(o, old) {
				continue
			}
			likeness := overlap(ownWords(old), ownWords(o)) + overlap(old.lines(), o.lines())
			if path.Base(old.document.Template) == path.Base(o.document.Template) {
				likeness += overlap(words(old.document.Template), words(o.document.Template))
			}
			if likeness > best {
				heirs[old.ID], best = o, likeness
			}
		}
	}
	return heirs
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

// lines returns each scalar of the object, with its address.
func (o *object) lines() (lines []string) {
	for at, value := range scalars(nil, o.manifest()) {
		lines = append(lines, at.keys()+"="+value)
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
