package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func switchedOff(p *lint.Pass) {
	for o := range p.Overrides {
		if off := p.Usage(o.Path).Off; off != nil {
			p.Report(lint.Diagnostic{
				Override: o, AtKey: true, Message: fmt.Sprintf("%s has no effect while %s is false", o.Path, off),
			})
		}
	}
}
