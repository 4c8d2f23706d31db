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
	// tooMany says that it stands for more than maxBraceWords fields.
	tooMany bool
}

func textsOf(fields []field) []text.Text {
	texts := make([]text.Text, len(fields))
	for i, f := range fields {
		texts[i] = f.text
	}
	return texts
}

// fields expands words into arguments.
func (r *runner) fields(words []*syntax.Word) []field {
	var fields []field
	for _, from := range words {
		whole := r.expand(from)
		alternatives, withinLimit := r.expandBraces(whole)
		count := len(fields)
		if (len(alternatives) > 1 || !withinLimit) && count > 0 && helmcli.IsSetFlag(fields[count-1].text.String()) {
			// Nobody means that, so the rest is checked as if the braces were quoted.
			alternatives, withinLimit = []word{r.keepBraces(fields[count-1].text.String(), from, whole)}, true
		}
		if !withinLimit {
			fields = append(fields, field{text: unknown(), from: from, tooMany: true})
			continue
		}
		first := len(fields)
		for _, alternative := range alternatives {
			for _, part := range r.split(alternative) {
				fields = append(fields, r.field(part, from))
			}
		}
		if len(alternatives) > 1 {
			r.noteBraces(from, fields[first:])
		} else if len(fields) == first+1 {
			fields[first].literal = !fields[first].text.IsUnknown() && !slices.ContainsFunc(from.Parts, hasExpansion)
		}
	}
	return fields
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

func (r *runner) field(w word, from *syntax.Word) field {
	f := field{text: w.plain(), from: from}
	// A pattern with an = in it is a pair, which matches no file and so stays.
	if strings.ContainsAny(w.marks, "*?") && !strings.Contains(f.text.String(), "=") {
		f.glob, f.text = f.text.String(), text.Unknown(r.place(from))
	}
	return f
}

// separators returns the value of IFS.
func (r *runner) separators() string {
	if ifs := r.state.variables["IFS"]; len(ifs) == 1 && !ifs[0].IsUnknown() {
		return ifs[0].String()
	}
	return " \t\n"
}

// split cuts a word at the blanks that its unquoted expansions brought in.
func (r *runner) split(w word) []word {
	separators := r.separators()
	var parts []word
	s, start := w.text.String(), 0
	for at := 0; at <= len(s); at++ {
		// A space in the path of this checkout is no fault of the script.
		if strings.HasPrefix(s[at:], r.root) {
			at += len(r.root)
		}
		if at == len(s) || w.marks[at] == markBoundary ||
			w.marks[at] == markExpanded && strings.IndexByte(separators, s[at]) >= 0 {
			if at > start {
				parts = append(parts, w.slice(start, at))
			}
			start = at + 1
		}
	}
	return parts
}
