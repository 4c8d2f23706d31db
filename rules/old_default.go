package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

// oldDefault also reports an override that another rule has, since the review of a change shows only this finding.
func oldDefault(p *lint.Pass) {
	for _, o := range p.Upgrade.OldDefaults {
		p.Report(lint.Diagnostic{
			Override: o, Help: "remove it to follow the chart",
			Message: fmt.Sprintf("%s holds on to the old default, which %s has moved on from", o.Path, p.Upgrade.Chart),
		})
	}
}
