package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// Edits are those of fixes that do not touch one another.
type Edits []text.Edit

// Add adds the edits of a fix, unless one of them touches an earlier one.
func (e *Edits) Add(fix problem.Fix) bool {
	for _, earlier := range *e {
		if slices.ContainsFunc(fix.Edits, func(edit text.Edit) bool { return touches(edit.Span, earlier.Span) }) {
			return false
		}
	}
	*e = append(*e, fix.Edits...)
	return true
}

// touches goes by the path, since a file has another version after a fix.
func touches(a, b text.Span) bool { return a.Touches(b.Range) && a.File.Path == b.File.Path }

// keyOf is equal for the same fix as two releases propose it.
func keyOf(fix problem.Fix) string {
	var key strings.Builder
	for _, edit := range fix.Edits {
		fmt.Fprintf(&key, "%q %d %d %q\n", edit.File.Path, edit.Start, edit.End, edit.With)
	}
	return key.String()
}
