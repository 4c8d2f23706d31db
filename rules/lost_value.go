package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func lostValue(p *lint.Pass) {
	for _, lost := range p.Lost {
		if fields := p.Try(lint.Change{MoveTo: lost.Key, Value: lost.Value}).Fields; len(fields) > 0 {
			p.Report(lint.Diagnostic{
				Lost: &lost, Help: lost.Help,
				Message: fmt.Sprintf("%s never reaches Helm, and would change %s: %s", lost.Key, fields[0].Object, lost.Why),
			})
		}
	}
}
