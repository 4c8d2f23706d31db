package text

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// A Quoting is the way in which a language writes a string.
type Quoting struct {
	// Backslash says that a backslash starts a C-like escape such as \n or \u00e9.
	Backslash bool
	// Escape spells a fragment of a string, or reports that it cannot be
	// written here. If it is nil, nothing can be edited.
	Escape func(fragment string) (string, bool)
}

// Decoded ties value, which a real parser made of raw, back to raw. Raw is the
// body of the literal, without its delimiters.
func (q Quoting) Decoded(raw Text, value string) Text {
	align := sync.OnceValue(func() []Range { return q.Align(raw.String(), value) })
	inRaw := func(r Range) Range {
		ranges := align()
		switch {
		case r.Start < r.End:
			return Range{ranges[r.Start].Start, ranges[r.End-1].End}
		case r.Start > 0:
			return Range{ranges[r.Start-1].End, ranges[r.Start-1].End}
		case len(ranges) > 0:
			return Range{ranges[0].Start, ranges[0].Start}
		}
		return Range{}
	}
	return New(value, Origin{
		Locate: func(r Range) Place { return raw.Locate(inRaw(r)) },
		Edit: func(r Range, with string) ([]Edit, bool) {
			if q.Escape == nil {
				return nil, false
			}
			escaped, ok := q.Escape(with)
			if !ok {
				return nil, false
			}
			return raw.Edit(inRaw(r), escaped)
		},
	})
}

// Align returns, for each byte of value, the bytes of raw that stand for it.
// It relies on what all quotings share: they add bytes, fold white space and
// spell single characters as escapes, but keep the order.
func (q Quoting) Align(raw, value string) []Range {
	ranges := make([]Range, 0, len(value))
	at := 0
	for len(ranges) < len(value) {
		char, size := utf8.DecodeRuneInString(value[len(ranges):])
		source, found := q.find(raw, at, value[len(ranges):][:size], char == ' ' || char == '\n')
		if !found {
			source = Range{at, at}
		}
		for range size {
			ranges = append(ranges, source)
		}
		at = source.End
	}
	return ranges
}

// escapeLength holds the escapes that are longer than two bytes.
var escapeLength = map[byte]int{'x': 4, 'u': 6, 'U': 10}

// find returns the next bytes of raw that can stand for char.
func (q Quoting) find(raw string, at int, char string, blank bool) (Range, bool) {
	for ; at < len(raw); at++ {
		switch rest := raw[at:]; {
		case q.Backslash && len(rest) > 1 && rest[0] == '\\':
			if rest[1] != '\n' && rest[1] != '\r' {
				return Range{at, min(at+max(escapeLength[rest[1]], 2), len(raw))}, true
			}
		case strings.HasPrefix(rest, char):
			return Range{at, at + len(char)}, true
		case blank && strings.HasPrefix(rest, "\r\n"):
			return Range{at, at + 2}, true
		case blank && rest[0] == '\n':
			return Range{at, at + 1}, true
		}
	}
	return Range{}, false
}
