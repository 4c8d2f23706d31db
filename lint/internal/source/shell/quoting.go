package shell

import (
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A quoting is the context in which literal text stands.
type quoting int

const (
	bare quoting = iota
	singleQuoted
	doubleQuoted
	hereDocument
	quotedHereDocument
)

// escapes reports whether a backslash before a byte is an escape.
func (q quoting) escapes(char byte) bool {
	switch q {
	case bare:
		return true
	case doubleQuoted:
		return strings.IndexByte("$`\\\n\"", char) >= 0
	case hereDocument:
		return strings.IndexByte("$`\\\n", char) >= 0
	}
	return false
}

// spell writes a string so that the shell reads it back in this context.
func (q quoting) spell(s string) string {
	switch q {
	case bare:
		if !strings.ContainsFunc(s, needsQuotes) {
			return s
		}
		return "'" + singleQuoted.spell(s) + "'"
	case singleQuoted:
		return strings.ReplaceAll(s, "'", `'\''`)
	}
	var spelt strings.Builder
	for i := range len(s) {
		// Most backslashes need no second one, and \, reads better than \\,.
		harmless := s[i] == '\n' || s[i] == '\\' && i+1 < len(s) && !q.escapes(s[i+1])
		if q.escapes(s[i]) && !harmless {
			spelt.WriteByte('\\')
		}
		spelt.WriteByte(s[i])
	}
	return spelt.String()
}

func needsQuotes(char rune) bool {
	return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune("_-+=.,/:@%", char)
}

// literal removes the escapes from text that is written in this context.
func (q quoting) literal(raw text.Text) text.Text {
	s := raw.String()
	var value []byte
	var sources []text.Range // in raw, for each byte of value
	lostBackslash := -1
	for at := 0; at < len(s); at++ {
		start := at
		if s[at] == '\\' && at+1 < len(s) && q.escapes(s[at+1]) {
			if at++; s[at] == '\n' {
				continue
			}
			if q == bare && lostBackslash < 0 && (s[at] == '.' || s[at] == ',') {
				lostBackslash = start
			}
		}
		value = append(value, s[at])
		sources = append(sources, text.Range{Start: start, End: at + 1})
	}

	inRaw := func(r text.Range) text.Range {
		switch {
		case r.Start < r.End:
			return text.Range{Start: sources[r.Start].Start, End: sources[r.End-1].End}
		case r.Start > 0:
			return text.Range{Start: sources[r.Start-1].End, End: sources[r.Start-1].End}
		}
		return text.Range{}
	}
	result := text.New(string(value), text.Origin{
		Locate: func(r text.Range) text.Place { return raw.Locate(inRaw(r)) },
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			// A backslash just before could become an escape.
			for ; r.Start > 0 && value[r.Start-1] == '\\'; r.Start-- {
				with = `\` + with
			}
			return q.edit(raw, inRaw(r), with)
		},
	})
	if lostBackslash >= 0 {
		result = result.Via(text.Stop{
			Span:      raw.Locate(text.Range{Start: lostBackslash, End: lostBackslash + 1}).Span,
			Message:   "this backslash is not in quotes, so the shell removes it before Helm sees it",
			IsOnlyUse: text.Always,
		})
	}
	return result
}

func (q quoting) edit(code text.Text, r text.Range, with string) ([]text.Edit, bool) {
	if strings.Contains(with, text.StandIn) {
		return nil, false
	}
	return code.Edit(r, q.spell(with))
}

// around returns the value of an expansion at a range of code. What a fix puts
// around the value goes around the expansion, and not into the variable.
func (q quoting) around(code text.Text, expansion text.Range, value text.Text) text.Text {
	insertionPoint := func(at int) text.Text {
		return text.New("", text.Origin{Edit: func(_ text.Range, with string) ([]text.Edit, bool) {
			return q.edit(code, text.Range{Start: at, End: at}, with)
		}})
	}
	return text.Concat(insertionPoint(expansion.Start), value, insertionPoint(expansion.End))
}
