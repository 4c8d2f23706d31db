package values

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// Place returns the text that a user would edit to change an override: its
// value where that starts beside the key, and else the key.
func (m *Merged) Place(o *lint.Override) text.Place {
	w := m.origins[o]
	if w == nil {
		return text.Place{}
	}
	if _, at, differs := w.firstSpelling(); differs {
		return w.locate(at, w.key)
	}
	apart := w.key.Start < w.key.End && w.key.End <= w.at.Start &&
		strings.ContainsAny(w.layer.Text.String()[w.key.End:w.at.Start], "\r\n")
	aliasedBlock := w.entry != nil && w.entry.Alias && w.node.Kind != yamlpos.Scalar
	if w.at.Start == w.at.End && w.key.Start < w.key.End || apart || aliasedBlock {
		return m.KeyPlace(o)
	}
	return w.locate(w.at, w.key)
}

// KeyPlace returns where the last step of an override's path is written.
func (m *Merged) KeyPlace(o *lint.Override) text.Place {
	w := m.origins[o]
	if w == nil {
		return text.Place{}
	}
	return w.locate(w.key, w.at)
}

// locate returns the place of r, or of fallback if no user wrote r.
func (w *write) locate(r, fallback text.Range) text.Place {
	if place := w.layer.Text.Locate(r); place.File != nil && r.Start < r.End {
		return place
	}
	if place := w.layer.Text.Locate(fallback); place.File != nil {
		return place
	}
	return w.layer.Text.Place()
}

// KeyAt returns the path of the override that is written at an offset of a file, or nil.
func (m *Merged) KeyAt(file string, offset int) (found lint.Path) {
	isHere := func(at text.Place) bool {
		return at.File != nil && at.File.Path == file && at.Start <= offset && offset <= at.End
	}
	for last := range m.Root.All() {
		for o := last; o != nil; o = o.Earlier {
			if isHere(m.KeyPlace(o)) || o.Shape().IsScalar() && isHere(m.Place(o)) {
				found = o.Path
			}
		}
	}
	return found
}

// KeyText returns the last step of an override's path as it is written.
func (m *Merged) KeyText(o *lint.Override) text.Text {
	w := m.origins[o]
	return w.layer.Text.Slice(w.key.Start, w.key.End)
}

// ValueText returns an override's value as it is written.
func (m *Merged) ValueText(o *lint.Override) text.Text {
	w := m.origins[o]
	return w.layer.Text.Slice(w.at.Start, w.at.End)
}

// Content returns a string as Helm has read it, without its quotes and indentation.
func (m *Merged) Content(o *lint.Override) text.Text {
	if node := m.origins[o].node; node != nil {
		return node.Text()
	}
	s, _ := o.Value.(string)
	return text.Computed(s, m.Place(o))
}
