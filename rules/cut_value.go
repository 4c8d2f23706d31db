package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// tailFrom returns the unread pairs, from the first that sets a stray key on,
// if they look like the rest of the value before them: cn=a,dc=b,dc=c.
func tailFrom(stray *lint.Override, unread []*lint.Override) (tail []*lint.Override) {
	for stray.Earlier != nil {
		stray = stray.Earlier
	}
	before := stray.Preceding
	if before == nil || before.Shape() != lint.String || !before.Secret && !strings.Contains(before.Text, "=") {
		return nil
	}
	after := map[*lint.Override]*lint.Override{}
	for _, o := range unread {
		for ; o != nil; o = o.Earlier {
			after[o.Preceding] = o
		}
	}
	for ; stray != nil; stray = after[stray] {
		tail = append(tail, stray)
	}
	return tail
}

// cutByComma reports a value whose tail became keys of their own.
func cutByComma(before *lint.Override, tail []*lint.Override) lint.Diagnostic {
	d := lint.Diagnostic{
		Override: before, Tail: tail,
		Message: fmt.Sprintf("a comma cuts the value of %s short, and what follows it sets a key that nothing reads", before.Path),
		Help:    `write \, for a comma in a value`,
	}
	pieces := []string{text(before.Value)}
	for _, piece := range tail {
		if !piece.Shape().IsScalar() {
			return d
		}
		pieces = append(pieces, piece.Path.Last().Key+"="+textOf(piece))
	}
	whole := lint.Change{Override: before, Value: strings.Join(pieces, ","), Absorbs: tail}
	d.Fixes = []lint.Suggestion{{Title: "Escape the commas", Safe: true, Changes: []lint.Change{whole}}}
	return d
}
