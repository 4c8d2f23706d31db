package rules

import (
	"cmp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// namingOtherKeys has a rule about failures also tell which other key would take the value.
func namingOtherKeys(run func(*lint.Pass)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		own := *p
		own.Report = func(d lint.Diagnostic) {
			if d.Failure != nil && d.Failure.Culprit != nil {
				addSuccessors(&d, retiredAround(p, cmp.Or(d.Override, d.Failure.Culprit)))
				d.Fixes = append(d.Fixes, toSibling(p, d.Failure.Culprit)...)
			}
			p.Report(d)
		}
		run(&own)
	}
}

// toSibling moves the list around a culprit to a key such as extraEnvFrom beside extraEnv, if it has no other item.
func toSibling(p *lint.Pass, o *lint.Override) (fixes []lint.Suggestion) {
	for o.Path.HasIndex() {
		o = o.Parent
	}
	own := o.Path.Last().Key
	for _, key := range p.Keys(o.Path.Parent()) {
		_, isSet := lint.Path{}.Key(key).In(o.Parent.Value)
		place := o.Path.Parent().Key(key)
		usual, _ := p.Default(place)
		isKin := strings.HasPrefix(key, own) || strings.HasPrefix(own, key)
		if isKin && !isSet && len(o.Children) == 1 && lint.ShapeOf(usual) == lint.List && matters(p, o, place) {
			fixes = append(fixes, move(o, place, false))
		}
	}
	return fixes
}
