package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func unknownKey(p *lint.Pass) {
	var suspects []*lint.Override
	for o := range p.Overrides {
		// Where the chart computes keys, it takes a known key that was evidently meant.
		if isUnread(p, o) && (!p.Usage(o.Path).Computed || adviseOn(p, o).clause != "") {
			suspects = append(suspects, o)
		}
	}
	for _, o := range withoutEffect(p, suspects) {
		advice := adviseOn(p, o)
		if before := o.Preceding; before != nil && before.Shape() == lint.String && len(advice.fixes) == 0 &&
			(before.Secret || strings.Contains(before.Text, "=")) {
			p.Report(cutByComma(before, o))
			continue
		}
		p.Report(lint.Diagnostic{
			Override: o, AtKey: true, Fixes: advice.fixes,
			Message: fmt.Sprintf("nothing in the chart reads %s%s", o.Path, advice.clause),
		})
	}
}

// isUnread is the first witness: no template can read the key, though its
// parent is in use. A key that the chart declares is the chart's business.
func isUnread(p *lint.Pass, o *lint.Override) bool {
	if _, declared := p.Default(o.Path); declared || o.Path.Last().IsIndex || o.Value == nil || p.Usage(o.Path).Read {
		return false
	}
	if len(o.Path) > 1 && !p.Usage(o.Path.Parent()).Read {
		return false
	}
	holdsAnchor := o.Anchor
	for inner := range o.All() {
		holdsAnchor = holdsAnchor || inner.Anchor
	}
	// A map where the chart prints or tests a scalar is a mistake of another kind.
	return !holdsAnchor && (len(o.Path) == 1 || len(p.Keys(o.Path.Parent())) > 0)
}

// withoutEffect is the second witness: it returns the overrides that can be
// changed with no change in the output.
func withoutEffect(p *lint.Pass, overrides []*lint.Override) []*lint.Override {
	var changes []lint.Change
	for _, o := range overrides {
		for _, leaf := range leaves(o) {
			changes = append(changes, lint.Change{Override: leaf, Value: different(leaf.Value)})
		}
	}
	if len(overrides) == 0 || p.Try(changes...).None() {
		return overrides
	}
	if len(overrides) == 1 {
		return nil
	}
	half := len(overrides) / 2
	return slices.Concat(withoutEffect(p, overrides[:half]), withoutEffect(p, overrides[half:]))
}

func different(value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case float64:
		return value + 1
	case int64:
		return value + 1
	case string:
		return value + "x"
	}
	return "x"
}

// cutByComma reports a stray key that is really the tail of the value before it.
func cutByComma(before, stray *lint.Override) lint.Diagnostic {
	d := lint.Diagnostic{
		Override: before,
		Message:  fmt.Sprintf("a comma cuts the value of %s short, and what follows it sets a key that nothing reads", before.Path),
		Help:     `write \, for a comma in a value`,
		Other:    stray, OtherMessage: "this is read as a key of its own",
	}
	if stray.Shape().IsScalar() {
		whole := text(before.Value) + "," + stray.Path.Last().Key + "=" + textOf(stray)
		d.Fixes = []lint.Suggestion{{Title: "Escape the comma", Safe: true, Changes: []lint.Change{{Override: before, Value: whole, Absorbs: stray}}}}
	}
	return d
}
