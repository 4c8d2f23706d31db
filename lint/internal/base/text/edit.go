package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Edit replaces a span.
type Edit struct {
	Span
	With string
	// Shared says that something other than Helm's values may read the span too.
	Shared bool
}

// Shrink returns the same change without the bytes that it leaves alone at
// either end. A change that only wraps the old content becomes two insertions,
// so that it never has to spell a secret.
func (e Edit) Shrink() []Edit {
	old := e.String()
	if before, after, wraps := strings.Cut(e.With, old); wraps && before != "" && after != "" && old != "" {
		return []Edit{{Span: e.File.Span(e.Start, e.Start), With: before}, {Span: e.File.Span(e.End, e.End), With: after}}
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

var word = regexp.MustCompile(`[\pL\pN]+`)

// Split returns the same change as the smallest edits that it can find. One that
// changes only punctuation becomes an edit for each piece of that.
func (e Edit) Split() (edits []Edit) {
	old := e.String()
	if !slices.Equal(word.FindAllString(old, -1), word.FindAllString(e.With, -1)) || !word.MatchString(old) {
		return e.Shrink()
	}
	wanted, start := word.Split(e.With, -1), e.Start
	for i, next := range append(Matches(word, old), Range{len(old), len(old)}) {
		gap := Edit{Span: e.File.Span(start, e.Start+next.Start), With: wanted[i]}
		if start = e.Start + next.End; gap.With != gap.String() {
			edits = append(edits, gap.splitEscapes()...)
		}
	}
	return edits
}

// splitEscapes is Shrink, but keeps a new backslash with the character that it
// escapes. As an insertion, it could end up in the text before that.
func (e Edit) splitEscapes() (edits []Edit) {
	rest := e.With
	for at, char := range e.String() {
		var isKept bool
		s := string(char)
		if rest, isKept = strings.CutPrefix(rest, s); isKept {
			continue
		}
		if rest, isKept = strings.CutPrefix(rest, `\`+s); !isKept {
			return e.Shrink()
		}
		edits = append(edits, Edit{Span: e.File.Span(e.Start+at, e.Start+at+len(s)), With: `\` + s})
	}
	if rest != "" {
		return e.Shrink()
	}
	return edits
}

// Compare orders edits by their places.
func (e Edit) Compare(other Edit) int {
	return cmp.Or(strings.Compare(e.File.Path, other.File.Path), e.Start-other.Start, e.End-other.End)
}

// Result returns where the new text of e stands once some edits, e among them, are applied.
func (e Edit) Result(all []Edit) Range {
	start := e.Start
	for _, earlier := range all {
		if earlier.File.Path == e.File.Path && earlier.Compare(e) < 0 {
			start += len(earlier.With) - (earlier.End - earlier.Start)
		}
	}
	return Range{start, start + len(e.With)}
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
		slices.SortStableFunc(edits, Edit.Compare)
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
