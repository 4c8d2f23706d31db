package inspect

import (
	"fmt"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// reportLost reports the overrides that the deploy tool drops, and that would have changed the output.
func (s *Inspection) reportLost() {
	for _, lost := range s.Evaluation.Spec.Lost {
		if effect := s.Analysis.TryAt(lost.Key, lost.Value); effect.Renders && len(effect.Fields) > 0 {
			s.add(problem.Problem{
				Rule: rule.LostValue, Key: lost.Key, At: lost.At, Help: lost.Help,
				Message: fmt.Sprintf("%s never reaches Helm, and would change %s: %s", lost.Key, effect.Fields[0].Object, lost.Why),
			})
		}
	}
}

// claimEmptied keeps from the rules a map that is empty only because the tool has dropped its entries.
func (p *pass) claimEmptied() {
	for _, lost := range p.Evaluation.Spec.Lost {
		if o := values.Find(p.Merged.Root, lost.Key.Parent()); o != nil && len(o.Children) == 0 {
			p.claimed[o] = true
		}
	}
}
