package reading

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A Phrase is the whole text that a user wrote for one key.
type Phrase struct {
	// Pair is what Helm makes of its start, with the text of all of it.
	values.Pair
	// Tail holds the pairs that a comma has cut off.
	Tail []values.Pair
}

// pairsOf returns all that Helm makes of some phrases.
func pairsOf(phrases ...Phrase) (pairs []values.Pair) {
	for _, p := range phrases {
		pairs = append(append(pairs, p.Pair), p.Tail...)
	}
	return pairs
}

// phrases groups the pairs of one --set string.
func (r *Release) phrases(pairs []values.Pair) (all []Phrase) {
	for len(pairs) > 0 {
		length := enclosed(pairs)
		for length < len(pairs) && r.continues(pairs[0].Through(pairs[length-1]), pairs[length]) {
			length++
		}
		all = append(all, Phrase{Pair: pairs[0].Through(pairs[length-1]), Tail: pairs[1:length]})
		pairs = pairs[length:]
	}
	return all
}

// maxEnclosed is the number of pairs in which the end of a quote or a bracket is looked for.
const maxEnclosed = 200

// enclosed counts the pairs up to the end of the quote or the bracket that the first one opens.
func enclosed(pairs []values.Pair) int {
	for i, last := range pairs[:min(len(pairs), maxEnclosed)] {
		if lacking(pairs[0].Through(last).Value().String()) == "" {
			return i + 1
		}
	}
	return 1
}

var plainKey = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// continues reports whether a pair is the rest of the value before it, as dc=b is in dn=cn=a,dc=b.
func (r *Release) continues(before, next values.Pair) bool {
	top := next.Path[0].Key
	isSecret := before.Override != nil && before.Override.Secret
	looksCut := before.IsForOneKey() || isSecret || before.Refusal != nil ||
		strings.Contains(before.Value().String(), "=") || !plainKey.MatchString(top)
	if !looksCut || !hasEscapes(next.Syntax) || r.isRead(next.Path[:1]) && !r.isIdle(next) {
		return false
	}
	known := r.Chart.Keys(nil)
	name := strings.Trim(top, ` "'`)
	return !slices.Contains(known, name) && spelling.Closest(name, known) == ""
}

// isIdle reports whether the value of a pair shows nowhere, in a chart that computes the keys which it reads.
func (r *Release) isIdle(p values.Pair) bool {
	const marker = "helmvet-probe"
	if !r.Usage(p.Path[:1]).Computed {
		return false
	}
	effect := r.Analysis.Effect(lint.Change{MoveTo: p.Path, Value: marker})
	return effect.Renders && !strings.Contains(fmt.Sprint(effect.Fields), marker)
}
