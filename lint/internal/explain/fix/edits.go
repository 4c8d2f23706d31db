package fix

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// Edits are those of fixes that do not touch one another. The zero Edits is empty.
type Edits struct {
	// byFile holds them sorted by their start.
	byFile map[string][]text.Edit
}

// Add adds the edits of a fix, unless one of them touches an earlier one.
func (e *Edits) Add(fix problem.Fix) bool {
	if slices.ContainsFunc(fix.Edits, e.touches) {
		return false
	}
	if e.byFile == nil {
		e.byFile = map[string][]text.Edit{}
	}
	for _, edit := range fix.Edits {
		e.byFile[edit.File.Path] = slices.Insert(e.byFile[edit.File.Path], e.after(edit), edit)
	}
	return true
}

// after returns the index of the first edit that starts after another does.
func (e *Edits) after(edit text.Edit) int {
	others := e.byFile[edit.File.Path]
	return sort.Search(len(others), func(i int) bool { return others[i].Start > edit.Start })
}

func (e *Edits) touches(edit text.Edit) bool {
	others, next := e.byFile[edit.File.Path], e.after(edit)
	touchesEarlier := next > 0 && edit.Start <= others[next-1].End
	touchesLater := next < len(others) && others[next].Start <= edit.End
	return touchesEarlier || touchesLater
}

// All returns the edits.
func (e *Edits) All() []text.Edit { return slices.Concat(slices.Collect(maps.Values(e.byFile))...) }

// wrote reports whether a place in edited text touches what one of the edits wrote.
func (e *Edits) wrote(edit text.Edit, at text.Span) bool {
	if at.File == nil || at.File.Path != edit.File.Path {
		return false
	}
	start := edit.Start
	for _, earlier := range e.byFile[edit.File.Path] {
		if earlier.Start < edit.Start {
			start += len(earlier.With) - (earlier.End - earlier.Start)
		}
	}
	return at.Start <= start+len(edit.With) && start <= at.End
}

// keyOf is equal for the same fix as two releases propose it.
func keyOf(fix problem.Fix) string {
	var key strings.Builder
	for _, edit := range fix.Edits {
		fmt.Fprintf(&key, "%q %d %d %q\n", edit.File.Path, edit.Start, edit.End, edit.With)
	}
	return key.String()
}
