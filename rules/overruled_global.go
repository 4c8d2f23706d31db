package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func overruledGlobal(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if o.Value == nil || len(o.Children) > 0 && o.Shape() == lint.Map || o.Path.HasIndex() {
		return d
	}
	i := slices.IndexFunc(p.Subcharts, func(s lint.Subchart) bool { return o.Path.Within(s.Path.Key("global")) })
	if i < 0 {
		return d
	}
	subchart := p.Subcharts[i].Path
	parents := slices.Concat(subchart.Parent(), o.Path[len(subchart):])
	winner, contested := p.Final(parents)
	seen, _ := p.Final(o.Path)
	if contested && reflect.DeepEqual(seen, winner) && fmt.Sprint(seen) != fmt.Sprint(o.Value) {
		d.Message = fmt.Sprintf("%s has no effect: the parent chart has %s, and a parent's global wins", o.Path, parents)
		d.AtKey, d.Fixes = true, []lint.Suggestion{move(o, parents, false)}
	}
	return d
}
