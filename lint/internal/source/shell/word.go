package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A word is a shell word with its quotes removed and its parameters expanded,
// but not yet cut into fields.
type word []piece

type piece struct {
	text text.Text
	// separators are the bytes of text at which a field ends.
	separators string
	// isQuoted says that it makes a field even if it is empty.
	isQuoted bool
}

// boundary stands between the items of an array.
var boundary = piece{text: text.Plain(" "), separators: " "}

// expanded returns the result of an expansion.
func (r *runner) expanded(value text.Text, in quoting) word {
	if in == bare {
		return word{{text: value, separators: r.separators()}}
	}
	return word{{text: value, isQuoted: true}}
}

// plain returns the word as one string.
func (w word) plain() text.Text {
	texts := make([]text.Text, len(w))
	for i, p := range w {
		texts[i] = p.text
	}
	return text.Concat(texts...)
}

// value expands a word that is not cut into fields, as in an assignment.
func (r *runner) value(w *syntax.Word) text.Text {
	if w == nil {
		return text.Text{}
	}
	return r.expand(w).plain()
}

// home matches the start of a word that names a home folder. Bash also expands the ~ of NAME=~.
var home = regexp.MustCompile(`^([A-Za-z_]\w*=)?~`)

func (r *runner) expand(w *syntax.Word) word {
	result := r.parts(w.Parts, bare)
	if first, isBare := w.Parts[0].(*syntax.Lit); isBare && home.MatchString(first.Value) {
		before, after, _ := result[0].text.Cut("~")
		result[0].text = text.Concat(before, text.Unknown(r.place(w)), after)
	}
	return result
}

func (r *runner) parts(parts []syntax.WordPart, in quoting) (w word) {
	if r.nesting++; r.nesting > maxNesting {
		r.exceed("its expansions are nested more than %d deep", maxNesting)
	}
	defer func() { r.nesting-- }()
	for _, part := range parts {
		if !r.spend(bytesPerPart) {
			return r.expanded(unknown(), in)
		}
		w = append(w, r.part(part, in)...)
	}
	return w
}

func (r *runner) part(part syntax.WordPart, in quoting) word {
	at := r.rangeOf(part)
	switch part := part.(type) {
	case *syntax.Lit:
		return r.literal(at, part.Value, in)
	case *syntax.SglQuoted:
		if part.Dollar {
			return r.computed(part, doubleQuoted)
		}
		at.Start, at.End = min(at.Start+1, at.End), max(at.End-1, min(at.Start+1, at.End))
		return r.literal(at, part.Value, singleQuoted)
	case *syntax.DblQuoted:
		if len(part.Parts) == 0 {
			return r.literal(text.Range{Start: at.End - 1, End: at.End - 1}, "", doubleQuoted)
		}
		return r.parts(part.Parts, doubleQuoted)
	case *syntax.ParamExp:
		return r.parameter(part, in)
	case *syntax.CmdSubst:
		if output := r.output(part.Stmts); !strings.Contains(output, text.StandIn) {
			return r.expanded(text.Computed(output, r.place(part)), in)
		}
	case *syntax.ProcSubst:
		r.output(part.Stmts)
	case *syntax.ArithmExp:
		if assigns.MatchString(r.written(part)) {
			r.forgetNamesIn(part)
		}
	}
	return r.unknownWord(part, in)
}

// literal reads text that the parser found at a range.
func (r *runner) literal(at text.Range, parsed string, in quoting) word {
	r.spend(len(parsed))
	raw := r.code.Slice(at.Start, at.End)
	if raw.String() != parsed && parseable(raw.String()) != parsed {
		// The parser has dropped line continuations, or the escapes of backquotes.
		raw = text.Quoting{Escape: func(s string) (string, bool) { return s, true }}.Decoded(raw, parsed)
	}
	return word{{text: in.literal(raw), isQuoted: in != bare}}
}

func (r *runner) unknownWord(part syntax.WordPart, in quoting) word {
	return r.expanded(in.around(r.code, r.rangeOf(part), text.Unknown(r.place(part))), in)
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
