package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Range is a half-open range of bytes.
type Range struct{ Start, End int }

// Of returns the part of s that r covers.
func (r Range) Of(s string) string { return s[r.Start:r.End] }

// A Span is a range of a file. The zero Span is nowhere.
type Span struct {
	File *File
	Range
}

// String returns the content of the span.
func (s Span) String() string { return s.Of(s.File.Content) }

// Text returns the content of the span, tied to the file byte for byte.
func (s Span) Text() Text {
	within := func(r Range) Span { return s.File.Span(s.Start+r.Start, s.Start+r.End) }
	return New(s.String(), Origin{
		Locate: func(r Range) Place { return Place{Span: within(r)} },
		Edit:   func(r Range, with string) ([]Edit, bool) { return []Edit{{within(r), with}}, true },
	})
}

// A Place is the span that a user would edit, and the trail by which its
// content travels to Helm.
type Place struct {
	Span
	Trail []Stop
}

// A Stop is one station on a trail, such as the use of a variable.
type Stop struct {
	Span
	Message string
}

// An Edit replaces a span.
type Edit struct {
	Span
	With string
}

// Shrink returns the same change without the bytes that it leaves alone at
// either end. A change that only wraps the old content becomes two insertions,
// so that it never has to spell a secret.
func (e Edit) Shrink() []Edit {
	old := e.String()
	if before, after, wraps := strings.Cut(e.With, old); wraps && before != "" && after != "" && old != "" {
		return []Edit{{e.File.Span(e.Start, e.Start), before}, {e.File.Span(e.End, e.End), after}}
	}
	for e.Start < e.End {
		_, size := utf8.DecodeRuneInString(e.String())
		if !strings.HasPrefix(e.With, e.String()[:size]) {
			break
		}
		e.Start, e.With = e.Start+size, e.With[size:]
	}
	for e.Start < e.End {
		_, size := utf8.DecodeLastRuneInString(e.String())
		if !strings.HasSuffix(e.With, e.File.Content[e.End-size:e.End]) {
			break
		}
		e.End, e.With = e.End-size, e.With[:len(e.With)-size]
	}
	return []Edit{e}
}

// Apply returns the files that edits change, by path. It reports false if two
// edits overlap.
func Apply(edits []Edit) (map[string]*File, bool) {
	byFile := map[string][]Edit{}
	for _, edit := range edits {
		byFile[edit.File.Path] = append(byFile[edit.File.Path], edit)
	}
	changed := map[string]*File{}
	for path, edits := range byFile {
		slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
		old := edits[0].File
		var content strings.Builder
		done := 0
		for _, edit := range edits {
			if edit.Start < done {
				return nil, false
			}
			content.WriteString(old.Content[done:edit.Start])
			content.WriteString(edit.With)
			done = edit.End
		}
		changed[path] = &File{Path: path, Content: content.String() + old.Content[done:], mark: old.mark}
	}
	return changed, true
}
