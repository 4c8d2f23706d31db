package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// A field is one argument, as a program receives it.
type field struct {
	text text.Text
	// from is the word that it came from.
	from *syntax.Word
	// literal says that it is all of that word, which has no expansions.
	literal bool
	// glob is the pattern, for a field that is unknown because it names files by one.
	glob string
}

func textsOf(fields []field) []text.Text {
	texts := make([]text.Text, len(fields))
	for i, f := range fields {
		texts[i] = f.text
	}
	return texts
}

// fields expands words into arguments.
func (r *runner) fields(words []*syntax.Word) (fields []field) {
	for _, from := range words {
		switch last, alternatives := len(fields)-1, r.alternatives(from); {
		case len(alternatives) == 1:
			fields = append(fields, r.split(r.expand(from), from)...)
		case last >= 0 && helmcli.IsSetFlag(fields[last].text.String()):
			// Nobody means that, so the rest is checked as if the braces were quoted.
			fields = append(fields, r.split(r.keepBraces(fields[last].text.String(), from), from)...)
		default:
			fields = append(fields, r.expandBraces(from, alternatives)...)
		}
	}
	return fields
}

// unquoted returns the text of a word that stands outside quotes and expansions.
func unquoted(w *syntax.Word) string {
	var s strings.Builder
	for _, part := range w.Parts {
		if literal, isBare := part.(*syntax.Lit); isBare {
			s.WriteString(literal.Value)
		}
	}
	return s.String()
}

func hasExpansion(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit, *syntax.SglQuoted:
		return false
	case *syntax.DblQuoted:
		return slices.ContainsFunc(part.Parts, hasExpansion)
	}
	return true
}

func (r *runner) field(value text.Text, from *syntax.Word) field {
	// A pattern with an = in it is a pair, which matches no file and so stays.
	if strings.ContainsAny(unquoted(from), "*?") && !strings.Contains(value.String(), "=") {
		return field{text: text.Unknown(r.place(from)), from: from, glob: value.String()}
	}
	return field{text: value, from: from, literal: !value.IsUnknown() && !slices.ContainsFunc(from.Parts, hasExpansion)}
}

// separators returns the value of IFS.
func (r *runner) separators() string {
	if ifs := r.state.variables["IFS"]; len(ifs) == 1 && !ifs[0].IsUnknown() {
		return ifs[0].String()
	}
	return " \t\n"
}

// split cuts a word at the blanks that its unquoted expansions brought in.
func (r *runner) split(w word, from *syntax.Word) (fields []field) {
	w = append(w, boundary)
	whole := w.plain()
	// A space in the path of this checkout is no fault of the script.
	s := strings.ReplaceAll(whole.String(), r.root, strings.Repeat("\x00", len(r.root)))
	start, at, isQuoted := 0, 0, false
	for _, p := range w {
		isQuoted = isQuoted || p.isQuoted
		for end := at + len(p.text.String()); at < end; at++ {
			if strings.IndexByte(p.separators, s[at]) < 0 {
				continue
			}
			if at > start || isQuoted {
				fields = append(fields, r.field(whole.Slice(start, at), from))
			}
			start, isQuoted = at+1, false
		}
	}
	return fields
}
