package shell

import (
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A word is a shell word with its quotes removed and its parameters expanded,
// but not yet cut into fields.
type word struct {
	text text.Text
	// marks tells for each byte of text what the shell may still do with it.
	marks string
}

const (
	markBare     = 'b'
	markQuoted   = 'q'
	markExpanded = 'e' // from an expansion outside quotes
	// activeMarks are the bytes that have a meaning outside quotes. Each is its own mark.
	activeMarks = "{,}*?~"

	// These mark a byte that is no part of any field.
	markEmpty    = '0' // an empty string in quotes, which keeps a field in being
	markBoundary = '|' // between the items of an array
)

func placeholder(mark byte) word { return word{text.Plain(" "), string(mark)} }

// expanded returns the result of an expansion.
func expanded(value text.Text, in quoting) word {
	mark := markQuoted
	if in == bare {
		mark = markExpanded
	}
	return word{value, strings.Repeat(string(mark), len(value.String()))}
}

func concat(words ...word) word {
	texts, marks := make([]text.Text, len(words)), make([]string, len(words))
	for i, w := range words {
		texts[i], marks[i] = w.text, w.marks
	}
	return word{text.Concat(texts...), strings.Join(marks, "")}
}

func (w word) slice(start, end int) word { return word{w.text.Slice(start, end), w.marks[start:end]} }

// plain returns the word as one string.
func (w word) plain() text.Text {
	plain := text.Splice{Source: w.text}
	for at := range len(w.marks) {
		if w.marks[at] == markEmpty {
			plain.Replace(text.Range{Start: at, End: at + 1}, text.Text{})
		}
	}
	return plain.Text()
}

// value expands a word that is not cut into fields, as in an assignment.
func (r *runner) value(w *syntax.Word) text.Text {
	if w == nil {
		return text.Text{}
	}
	return r.expand(w).plain()
}

func (r *runner) expand(w *syntax.Word) word {
	result := r.parts(w.Parts, bare)
	at := len(assignedName.FindString(result.text.String()))
	if strings.HasPrefix(result.marks[at:], "~") && strings.Trim(result.marks[:at], string(markBare)) == "" {
		return concat(result.slice(0, at), expanded(text.Unknown(r.place(w)), doubleQuoted),
			result.slice(at+1, len(result.marks)))
	}
	return result
}

// assignedName matches the start of a word that looks like an assignment, after which Bash expands ~ too.
var assignedName = regexp.MustCompile(`^[A-Za-z_]\w*=`)

func (r *runner) parts(parts []syntax.WordPart, in quoting) word {
	if r.nesting++; r.nesting > maxNesting {
		r.exceed(r.code.Locate(text.Range{}), fmt.Sprintf("its expansions are nested more than %d deep", maxNesting))
	}
	defer func() { r.nesting-- }()
	words := make([]word, len(parts))
	for i, part := range parts {
		if !r.spend(bytesPerPart) {
			return expanded(unknown(), in)
		}
		words[i] = r.part(part, in)
	}
	return concat(words...)
}

func (r *runner) part(part syntax.WordPart, in quoting) word {
	at := r.rangeOf(part)
	switch part := part.(type) {
	case *syntax.Lit:
		return r.literal(at, part.Value, in)
	case *syntax.SglQuoted:
		if part.Dollar {
			return keepingField(r.computed(part, doubleQuoted))
		}
		at.Start, at.End = min(at.Start+1, at.End), max(at.End-1, min(at.Start+1, at.End))
		return keepingField(r.literal(at, part.Value, singleQuoted))
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			return keepingField(r.literal(text.Range{Start: at.End - 1, End: at.End - 1}, "", doubleQuoted))
		}
		inside := r.parts(part.Parts, doubleQuoted)
		if parameter, ok := part.Parts[0].(*syntax.ParamExp); ok && strings.Contains(r.written(parameter), "@") {
			return inside // An empty array is no field at all.
		}
		return keepingField(inside)
	case *syntax.ParamExp:
		return r.parameter(part, in)
	case *syntax.CmdSubst:
		if output := r.output(part.Stmts); !strings.Contains(output, text.StandIn) {
			return expanded(text.Computed(output, r.place(part)), in)
		}
	case *syntax.ProcSubst:
		r.output(part.Stmts)
	case *syntax.ArithmExp:
		if written := r.written(part); strings.Contains(written, "=") || strings.Contains(written, "++") ||
			strings.Contains(written, "--") {
			r.forgetNamesIn(part)
		}
	}
	return r.unknownWord(part, in)
}

func keepingField(quoted word) word {
	if quoted.marks != "" {
		return quoted
	}
	return concat(quoted, placeholder(markEmpty))
}

// literal reads text that the parser found at a range.
func (r *runner) literal(at text.Range, parsed string, in quoting) word {
	r.spend(len(parsed))
	raw := r.code.Slice(at.Start, at.End)
	if raw.String() != parsed && parseable(raw.String()) != parsed {
		// The parser has dropped line continuations, or the escapes of backquotes.
		raw = text.Quoting{Escape: func(s string) (string, bool) { return s, true }}.Decoded(raw, parsed)
	}
	return in.literal(raw)
}

func (r *runner) unknownWord(part syntax.WordPart, in quoting) word {
	at := r.rangeOf(part)
	before, after := in.insertionPoint(r.code, at.Start), in.insertionPoint(r.code, at.End)
	return expanded(text.Concat(before, text.Unknown(r.place(part)), after), in)
}

// output follows the commands of a substitution, and returns what they print
// if that is a path that can be worked out, or else a stand-in.
func (r *runner) output(statements []*syntax.Stmt) string {
	if len(statements) == 0 {
		return "" // `# …` is how a comment gets into a long command.
	}
	defer func(outer []string) { r.printed = outer }(r.printed)
	r.printed = nil
	r.subshell(func() { r.statements(statements) })
	if len(r.printed) != 1 {
		return text.StandIn
	}
	return r.printed[0]
}

func (r *runner) hereDocument(redirect *syntax.Redirect) text.Text {
	if redirect.Hdoc == nil {
		return text.Text{}
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return r.parts(redirect.Hdoc.Parts, quotedHereDocument).plain()
	}
	return r.parts(redirect.Hdoc.Parts, hereDocument).plain()
}
