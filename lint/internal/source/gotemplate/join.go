package gotemplate

import (
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Join returns the output of a template as one text.
func Join(pieces []Piece) text.Text {
	parts := make([]text.Text, len(pieces))
	for i, p := range pieces {
		if parts[i] = p.Source; p.IsAction {
			parts[i] = Inserted(p.Output, p.Source.Place(), p.From...)
		}
	}
	return text.Concat(parts...)
}

// Inserted returns the output of an action. If that is one of some values as the user wrote it, it is found there.
func Inserted(output string, use text.Place, from ...*manifest.Value) text.Text {
	for _, v := range from {
		if v.String() == output && v.Place().File != nil {
			return v.Text().Via(text.Stop{Span: use.Span, Message: "the template puts it here"})
		}
	}
	return text.Computed(output, use)
}
