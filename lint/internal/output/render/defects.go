package render

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/defect"
)

// A Defect is one in a document.
type Defect struct {
	defect.Defect
	Document *Document
}

// Defects returns those of a render of all templates.
func (r *Result) Defects() (all []Defect) {
	var objects []*defect.Object
	documents := slices.DeleteFunc(slices.Clone(r.Documents), func(d *Document) bool { return d.reading.object == nil || d.IsTest() })
	for _, d := range documents {
		objects = append(objects, d.reading.object)
	}
	for i, found := range defect.Find(objects) {
		for _, d := range found {
			all = append(all, Defect{d, documents[i]})
		}
	}
	return all
}

// IsLike reports whether two defects, maybe of two renders, lie in the same field.
func (d Defect) IsLike(other Defect) bool {
	return d.Document.Template == other.Document.Template && d.Document.Kind() == other.Document.Kind() &&
		withoutIndexes(d.Field) == withoutIndexes(other.Field)
}

// Line returns the line of the template's output that the defect lies on.
func (d Defect) Line() int { return d.Document.FirstLine + d.Document.lineOf(d.Field) - 1 }
