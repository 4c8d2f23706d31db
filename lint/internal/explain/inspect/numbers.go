package inspect

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// reportUnknownNumbers reports a value that is known only to be a number, where a number fails and its digits do not.
func (p *pass) reportUnknownNumbers() {
	for _, pairs := range p.Merged.Pairs() {
		for _, pair := range pairs {
			o := pair.Override
			renders := func(sample any) bool {
				return p.Analysis.RenderInstead(nil, []lint.Change{{Override: o, Value: sample}}) != nil
			}
			if o == nil || !pair.IsUnknownNumber() || p.claimed[o] || renders(int64(42)) || !renders("42") {
				continue
			}
			found := problem.Problem{
				Rule: rule.WrongType, Severity: lint.Error, Key: o.Path, At: pair.Place(),
				Fallback: "give it with --set-string",
				Message: o.Path.String() +
					" is always a number, which --set passes on as one, but it has to be a string",
			}
			if edits, isSpelt := pair.AsString(); isSpelt {
				found.Fixes = []problem.Fix{{Title: "Give it with --set-string", Safe: true, Edits: edits}}
			}
			p.add(found)
		}
	}
}
