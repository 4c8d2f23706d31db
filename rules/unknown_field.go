package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func unknownField(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if f.Stage != lint.UnknownField {
		return d
	}
	d.Message = fmt.Sprintf("%s has no effect: %s", o.Path, reason(f))
	if !f.Deploys {
		d.Severity, d.Message = lint.Error, fmt.Sprintf("%s stops the deploy: %s", o.Path, reason(f))
	}
	if !f.Deploys && f.Code != lint.BadKey {
		d.Help = "server-side apply refuses an unknown field, where Helm 3 only drops it"
	}
	switch {
	case f.AsYAML:
		d.Message = notTheYAML(f)
	case o.Path.Last() == f.Field.Last():
		found := didYouMean(o, p.Closest(o.Path.Last().Key, f.Choices))
		if found.clause == "" {
			found = misplacedKey(p, o)
		}
		d.AtKey = true
		found.addTo(&d)
	case f.Need != "" && f.Need != o.Shape():
		d.Message = fmt.Sprintf("%s is %s, but the chart needs %s; as it is, %s", o.Path, describe(o), needed(f), reason(f))
		d.Fixes = reshape(p, o, f.Need)
	}
	return d
}
