package text

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// A Quoting is the way in which a language writes a string.
type Quoting struct {
	// Backslash says that a backslash starts a C-like escape such as \n or \u00e9.
	Backslash bool
	// Doubled is the quote that stands for itself when it is written twice, if any.
	Doubled string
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
		rest := value[len(ranges):]
		_, size := utf8.DecodeRuneInString(rest)
		source := q.find(raw, at, rest[:size])
		if strings.HasSuffix(source.Of(raw), "\n") {
			// The indentation that the value lacks comes and goes with the line break.
			source.End += max(indentation(raw[source.End:])-indentation(rest[size:]), 0)
		}
		for range size {
			ranges = append(ranges, source)
		}
		at = source.End
	}
	return ranges
}

func indentation(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }

// find returns the next bytes of raw that can stand for char, or else an
// empty range at from.
func (q Quoting) find(raw string, from int, char string) Range {
	blank := char == " " || char == "\n"
	for at := from; at < len(raw); at++ {
		switch rest := raw[at:]; {
		case q.Backslash && len(rest) > 1 && rest[0] == '\\':
			if rest[1] != '\n' && rest[1] != '\r' {
				return Range{at, min(at+escapeLength(rest), len(raw))}
			}
		case char == q.Doubled && strings.HasPrefix(rest, char+char):
			return Range{at, at + 2*len(char)}
		case strings.HasPrefix(rest, char):
			return Range{at, at + len(char)}
		case blank && strings.HasPrefix(rest, "\r\n"):
			return Range{at, at + 2}
		case blank && rest[0] == '\n':
			return Range{at, at + 1}
		}
	}
	return Range{from, from}
}

// escapeLength returns the length of the escape that s starts with.
func escapeLength(s string) int {
	switch s[1] {
	case 'x':
		return len(`\xe9`)
	case 'u':
		if code, err := strconv.ParseUint(s[2:min(6, len(s))], 16, 16); err == nil && utf16.IsSurrogate(rune(code)) {
			return len(`\ud83d\ude00`)
		}
		return len(`\u00e9`)
	case 'U':
		return len(`\U0001f600`)
	}
	return len(`\n`)
}
