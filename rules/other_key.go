package rules

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// namingOtherKeys has an explanation also tell which other key would take the value.
func namingOtherKeys(explain explanation) explanation {
	return func(p *lint.Pass, f *lint.Failure, o *lint.Override) lint.Diagnostic {
		d := explain(p, f, o)
		if d.Message != "" {
			addSuccessors(&d, retiredAround(p, o))
			d.Fixes = append(d.Fixes, toSibling(p, o)...)
		}
		return d
	}
}

// toSibling moves the list around a culprit to a key such as extraEnvFrom beside extraEnv, if it has no other item.
func toSibling(p *lint.Pass, o *lint.Override) (fixes []lint.Suggestion) {
	for o.Path.HasIndex() {
		o = o.Parent
	}
	own := o.Path.Last().Key
	for _, key := range p.Keys(o.Path.Parent()) {
		place := o.Path.Parent().Key(key)
		isKin := strings.HasPrefix(key, own) || strings.HasPrefix(own, key)
		isFreeList := defaultShape(p, place) == lint.List && !hasSibling(o, key)
		if isKin && isFreeList && len(o.Children) == 1 && matters(p, o, place) {
			fixes = append(fixes, move(o, place, false))
		}
	}
	return fixes
}
