package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
)

func sameAsDefault(p *lint.Pass) {
	parking := sync.OnceValue(func() []lint.Path { return parkingSwitches(p) })
	for o := range p.Overrides {
		// After an earlier layer, the default has to be said again to get it back.
		isNeeded := func(leaf *lint.Override) bool {
			return leaf.Earlier != nil || p.Usage(leaf.Path).Tested && slices.ContainsFunc(parking(), leaf.Path.Within)
		}
		if !o.Path.HasIndex() && p.RepeatsDefault(o) && !slices.ContainsFunc(leaves(o), isNeeded) {
			p.Report(lint.Diagnostic{
				Override: o, Message: fmt.Sprintf("%s is the same as the chart's default", o.Path),
				Fixes: []lint.Suggestion{removal(o, true)},
			})
		}
	}
}

// parkingSwitches returns the switches that keep other values from their effect. They say that this is meant.
func parkingSwitches(p *lint.Pass) (paths []lint.Path) {
	for o := range p.Overrides {
		for _, s := range p.Usage(o.Path).Needs {
			if s.Path != nil && asksForSomething(p, o) {
				paths = append(paths, s.Path)
			}
		}
	}
	return paths
}
