package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func sameAsDefault(p *lint.Pass) {
	for o := range p.Overrides {
		// After an earlier layer, the default has to be said again to get it back.
		if !o.Path.HasIndex() && p.RepeatsDefault(o) &&
			!slices.ContainsFunc(leaves(o), func(leaf *lint.Override) bool { return leaf.Earlier != nil }) {
			p.Report(lint.Diagnostic{Override: o, Message: fmt.Sprintf("%s is the same as the chart's default", o.Path)})
		}
	}
}
