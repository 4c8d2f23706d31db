package shell

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// keepBraces notes that the shell would cut up the value of a --set flag, and
// returns the word that was meant. It becomes a finding if it reaches Helm.
func (r *runner) keepBraces(flag string, from *syntax.Word, whole word) word {
	found := r.braceProblem(flag, from, whole.text.String()[:firstBraces(whole)[0]])
	found.Message = fmt.Sprintf("the shell expands the braces in %s into several words, and Helm refuses the extra ones", describe(found.Key))
	if at := r.rangeOf(from); r.isRawJSON(flag, from) {
		raw := r.code.Slice(at.Start, at.End)
		whole = singleQuoted.literal(raw)
		whole.text = text.Respelt(whole.text, func(wanted string) ([]text.Edit, bool) {
			return bare.edit(raw, raw.All(), wanted)
		})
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
		fields[i].text = text.ReadOnly(f.text.Via(stop))
	}
	flag, rest, _ := strings.Cut(r.written(from), "=")
	before, _, _ := strings.Cut(rest, "{")
	if len(fields) > 0 && helmcli.IsSetFlag(flag) && strings.Contains(before, "=") {
		found := r.braceProblem(flag, from, before)
		found.Severity = lint.Warning
		found.Message = fmt.Sprintf("the shell expands the braces in %s into several flags, and only the last item stays", describe(found.Key))
		r.splitByBraces[fields[0].text.Place().Span] = found
	}
}

// braceProblem starts the problem for a word whose pairs, up to the first
// brace, are before.
func (r *runner) braceProblem(flag string, from *syntax.Word, before string) problem.Problem {
	found := problem.Problem{Rule: rule.BraceExpansion, At: r.place(from), Help: "put the value in quotes"}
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

func describe(key lint.Path) string {
	if key == nil {
		return "this value"
	}
	return "the value of " + key.String()
}

var sequence = regexp.MustCompile(`^(-?\d+\.\.-?\d+|[a-zA-Z]\.\.[a-zA-Z])(\.\.-?\d+)?$`)

// expandBraces expands {a,b}. A sequence such as {1..5} becomes unknown, since
// it nearly always counts retries. It reports false past maxBraceWords.
func (r *runner) expandBraces(whole word) ([]word, bool) {
	if r.shell != "bash" && r.shell != "ksh" {
		return []word{whole}, true
	}
	var done []word
	for todo := []word{whole}; len(todo) > 0; {
		w := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		cuts := firstBraces(w)
		if cuts == nil {
			done = append(done, w)
			continue
		}
		if len(done)+len(todo)+len(cuts)-1 > maxBraceWords || !r.spend(len(cuts)*len(w.marks)) {
			return nil, false
		}
		before, after := w.slice(0, cuts[0]), w.slice(cuts[len(cuts)-1]+1, len(w.marks))
		for i := len(cuts) - 1; i > 0; i-- {
			middle := w.slice(cuts[i-1]+1, cuts[i])
			if len(cuts) == 2 {
				middle = expanded(text.Unknown(middle.text.Place()), doubleQuoted)
			}
			todo = append(todo, concat(before, middle, after))
		}
	}
	return done, true
}

// firstBraces returns the offsets of the braces and commas of the leftmost
// brace expression, or nil.
func firstBraces(w word) []int {
	var first []int
	var open [][]int
	for at := range len(w.marks) {
		top := len(open) - 1
		switch mark := w.marks[at]; {
		case mark == '{':
			open = append(open, []int{at})
		case mark == ',' && top >= 0:
			open[top] = append(open[top], at)
		case mark == '}' && top >= 0:
			cuts := append(open[top], at) //nolint:gocritic // open[top] is dropped.
			open = open[:top]
			isSequence := strings.Trim(w.marks[cuts[0]+1:at], string(markBare)) == "" &&
				sequence.MatchString(w.text.String()[cuts[0]+1:at])
			if (len(cuts) > 2 || isSequence) && (first == nil || cuts[0] < first[0]) {
				first = cuts
			}
		}
	}
	return first
}
