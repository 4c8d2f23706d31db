package shell

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// alternatives returns the words that braces make of one. It stops once they are too many.
func (r *runner) alternatives(from *syntax.Word) (words []*syntax.Word) {
	// The library's work grows with the square of the braces, and of each word's parts.
	split, braces := *from, strings.Count(unquoted(from), "{")
	if r.shell != "bash" && r.shell != "ksh" || !r.spend(braces*braces) || !syntax.SplitBraces(&split) {
		return []*syntax.Word{from}
	}
	for w := range expand.BracesSeq(nil, &split) {
		if words = append(words, w); len(words) > maxBraceWords || !r.spend(len(w.Parts)*len(w.Parts)) {
			break
		}
	}
	return words
}

var sequence = regexp.MustCompile(`\{-?\w+\.\.-?\w`)

// expandBraces returns the fields of the alternatives of a word. A sequence
// such as {1..5} is unknown, since it nearly always counts retries.
func (r *runner) expandBraces(from *syntax.Word, alternatives []*syntax.Word) (fields []field) {
	at := r.place(from)
	switch {
	case sequence.MatchString(unquoted(from)):
		return []field{{text: text.Unknown(at), from: from}}
	case len(alternatives) > maxBraceWords:
		r.splitByBraces[at.Span] = *problem.OverLimit(at, "these braces went unchecked: they expand to more than %d words", maxBraceWords)
		return []field{{text: text.Unknown(at), from: from}}
	}
	stop := text.Stop{Span: at.Span, Message: "the shell expands these braces into several words"}
	for _, alternative := range alternatives {
		for _, f := range r.split(r.expand(alternative), from) {
			// The fields share text, so a fix to one would change the others.
			f.text, f.literal = text.Computed(f.text.String(), at).Via(stop), false
			fields = append(fields, f)
		}
	}
	// This is --set=key={a,b}, which sets one key several times.
	flag, pairs, _ := strings.Cut(r.written(from), "=")
	if before, _, _ := strings.Cut(pairs, "{"); helmcli.IsSetFlag(flag) && strings.Contains(before, "=") {
		found := r.braceProblem(flag, from, text.Plain(pairs), "flags, and only the last item stays")
		found.Severity = lint.Warning
		r.splitByBraces[at.Span] = found
	}
	return fields
}

// keepBraces notes that the shell would cut up the value of a --set flag, and
// returns the word that was meant. It becomes a finding if it reaches Helm.
func (r *runner) keepBraces(flag string, from *syntax.Word) word {
	meant := r.expand(from)
	found := r.braceProblem(flag, from, meant.plain(), "words, and Helm refuses the extra ones")
	if at := r.rangeOf(from); r.isRawJSON(flag, from) {
		raw := r.code.Slice(at.Start, at.End)
		meant = word{{text: text.Respelt(raw, func(wanted string) ([]text.Edit, bool) {
			return bare.edit(raw, raw.All(), wanted)
		})}}
	}
	r.splitByBraces[meant.plain().Place().Span] = found
	return meant
}

// singleItems matches the start of some pairs, up to the first braces that hold a comma.
var singleItems = regexp.MustCompile(`^([^{]|\{[^{},]*\})*`)

// braceProblem returns the problem of a word with pairs. The result completes "into several".
func (r *runner) braceProblem(flag string, from *syntax.Word, pairs text.Text, result string) problem.Problem {
	layer := values.Layer{Syntax: lint.Syntax(flag), Text: pairs}
	key, what := layer.KeyAt(len(singleItems.FindString(pairs.String()))), "this value"
	if key != nil {
		what = "the value of " + key.String()
	}
	at, written := r.rangeOf(from), r.written(from)
	if secret.Under(key, written) {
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
	return problem.Problem{
		Rule: rule.BraceExpansion, Key: key, At: r.place(from), Help: "put the value in quotes",
		Message: "the shell expands the braces in " + what + " into several " + result,
		Fixes:   problem.FixIn(r.code, at, quoted, "Hide the braces from the shell", true),
	}
}

// isRawJSON reports whether a word is JSON that was pasted with no quotes
// around it, so that its double quotes are meant for Helm.
func (r *runner) isRawJSON(flag string, from *syntax.Word) bool {
	_, value, _ := strings.Cut(r.written(from), "=")
	return (flag == string(lint.SetJSON) || json.Valid([]byte(value))) && !slices.ContainsFunc(from.Parts, hasExpansion) &&
		!strings.ContainsAny(r.written(from), `'\`)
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
