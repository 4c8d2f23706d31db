package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// keepBraces notes that the shell would cut up the value of a --set flag, and
// returns the word that was meant. It becomes a finding if it reaches Helm.
func (r *runner) keepBraces(flag string, from *syntax.Word, whole word) word {
	found := r.braceProblem(flag, from, whole.text.String()[:firstBraces(whole)[0]])
	found.Message = fmt.Sprintf("the shell expands the braces in %s into several words, and Helm refuses the extra ones", describe(found.Key))
	if at := r.rangeOf(from); r.isRawJSON(flag, from) {
		whole = singleQuoted.literal(r.code.Slice(at.Start, at.End))
	}
	r.splitByBraces[whole.plain().Place().Span] = found
	return whole
}

// noteBraces tells the reader of any finding how the fields came about, and
// notes the mistake in --set=key={a,b}, which sets one key several times.
func (r *runner) noteBraces(from *syntax.Word, fields []field) {
	stop := text.Stop{Span: r.place(from).Span, Message: "the shell expands these braces into several words"}
	for i, f := range fields {
		// The fields share text, so a fix to one would change the others.
		fields[i].text = readOnly(f.text.Via(stop))
	}
	flag, rest, _ := strings.Cut(r.written(from), "=")
	if before, _, _ := strings.Cut(rest, "{"); len(fields) > 0 && helmcli.IsSetFlag(flag) && strings.Contains(before, "=") {
		found := r.braceProblem(flag, from, before)
		found.Severity = lint.Warning
		found.Message = fmt.Sprintf("the shell expands the braces in %s into several flags, and only the last item stays", describe(found.Key))
		r.splitByBraces[fields[0].text.Place().Span] = found
	}
}

// braceProblem starts the problem for a word whose pairs, up to the first
// brace, are before.
func (r *runner) braceProblem(flag string, from *syntax.Word, before string) problem.Problem {
	found := problem.Problem{Rule: "brace-expansion", At: r.place(from), Help: "put the value in quotes"}
	at, written := r.rangeOf(from), r.written(from)
	if equals := strings.LastIndexByte(before, '='); equals > 0 {
		key := before[:equals]
		if path, ok := values.ParsePath(key[strings.LastIndexByte(key, ',')+1:]); ok {
			found.Key = path
		}
	}
	if secret.Under(found.Key, written) {
		r.addSecret(r.code.Slice(at.Start+strings.IndexByte(written, '=')+1, at.End))
	}

	quoted := "'" + written + "'"
	switch {
	case r.isRawJSON(flag, from):
	case strings.ContainsAny(written, `'"\`):
		quoted = r.withEscapedBraces(from)
	case strings.ContainsAny(written, "$`"):
		quoted = `"` + written + `"`
	}
	found.Fixes = problem.FixIn(r.code, at, quoted, "Hide the braces from the shell", true)
	return found
}

// isRawJSON reports whether a word is JSON that was pasted with no quotes
// around it, so that its double quotes are meant for Helm.
func (r *runner) isRawJSON(flag string, from *syntax.Word) bool {
	return flag == string(lint.SetJSON) && !slices.ContainsFunc(from.Parts, hasExpansion) && !strings.ContainsAny(r.written(from), `'\`)
}

func (r *runner) withEscapedBraces(from *syntax.Word) string {
	escaper := strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	var escaped strings.Builder
	for _, part := range from.Parts {
		if _, isBare := part.(*syntax.Lit); isBare {
			escaped.WriteString(escaper.Replace(r.written(part)))
		} else {
			escaped.WriteString(r.written(part))
		}
	}
	return escaped.String()
}

func describe(key lint.Path) string {
	if key == nil {
		return "this value"
	}
	return "the value of " + key.String()
}
