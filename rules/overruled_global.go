package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func overruledGlobal(p *lint.Pass) {
	for o := range p.Overrides {
		if len(o.Children) > 0 && o.Shape() == lint.Map || o.Path.HasIndex() {
			continue
		}
		for _, subchart := range p.Subcharts {
			if !o.Path.Within(subchart.Path.Key("global")) || o.Value == nil {
				continue
			}
			parents := slices.Concat(subchart.Path.Parent(), o.Path[len(subchart.Path):])
			winner, contested := p.Final(parents)
			seen, _ := p.Final(o.Path)
			if contested && reflect.DeepEqual(seen, winner) && fmt.Sprint(seen) != fmt.Sprint(o.Value) && !p.RepeatsDefault(o) {
				p.Report(lint.Diagnostic{
					Override: o, AtKey: true,
					Message: fmt.Sprintf("%s has no effect: the parent chart has %s, and a parent's global wins", o.Path, parents),
					Fixes:   []lint.Suggestion{move(o, parents, false)},
				})
			}
		}
	}
}
