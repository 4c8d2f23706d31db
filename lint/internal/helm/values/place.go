package values

import (
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm"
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

var (
	printedNumber = regexp.MustCompile(`\d+(\.\d+)?`)
	writtenNumber = regexp.MustCompile(`^[-+]?[\d.][\w.+-]*$`)
	writtenDate   = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?$`)
)

// firstSpelling returns a scalar as the user wrote it, if a tool has read it as
// a number or a date and printed it anew: web:1.10 for web:1.1. The range is
// that of the part which differs.
func (w *write) firstSpelling() (spelling string, at text.Range, differs bool) {
	content, isString := w.value.(string)
	switch {
	case w.layer.Reprinted && lint.ShapeOf(w.value) == lint.Number:
		spelling, differs = w.numberAt(w.at)
		return spelling, w.at, differs
	case strings.HasSuffix(content, "T00:00:00Z"):
		if place := w.layer.Text.Locate(w.at); place.File != nil && writtenDate.MatchString(place.String()) {
			return place.String(), w.at, true
		}
	case w.layer.Reprinted && isString && !strings.Contains(content, "\n"):
		start := strings.Index(w.at.Of(w.layer.Text.String()), content)
		for _, number := range printedNumber.FindAllStringIndex(content, -1) {
			at = text.Range{Start: w.at.Start + start + number[0], End: w.at.Start + start + number[1]}
			if start < 0 {
				break // It has escapes.
			}
			if written, differs := w.numberAt(at); differs {
				return content[:number[0]] + written + content[number[1]:], at, true
			}
		}
	}
	return "", text.Range{}, false
}

// numberAt returns the user's text for a number in the layer, if that is the same number in another spelling.
func (w *write) numberAt(r text.Range) (string, bool) {
	place, printed := w.layer.Text.Locate(r), r.Of(w.layer.Text.String())
	if place.File == nil || place.String() == printed || !writtenNumber.MatchString(place.String()) {
		return "", false
	}
	var theirs, ours any
	if yaml.Unmarshal([]byte(place.String()), &theirs) != nil || yaml.Unmarshal([]byte(printed), &ours) != nil {
		return "", false
	}
	return place.String(), helm.Equal(theirs, ours)
}
