package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func unknownField(p *lint.Pass) {
	for f := range blamed(p) {
		if f.Stage != lint.UnknownField {
			continue
		}
		o := f.Culprit
		d := lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s has no effect: %s", o.Path, reason(f))}
		if !f.Deploys {
			d.Severity, d.Message = lint.Error, fmt.Sprintf("%s stops the deploy: %s", o.Path, reason(f))
		}
		if !f.Deploys && f.Code != lint.BadKey {
			d.Help = "server-side apply refuses an unknown field, where Helm 3 only drops it"
		}
		if f.AsYAML {
			d.Message = notTheYAML(f)
		} else if d.AtKey = o.Path.Last() == f.Field.Last(); d.AtKey {
			found := didYouMean(o, p.Closest(o.Path.Last().Key, f.Choices))
			if found.clause == "" {
				found = misplacedKey(p, o)
			}
			d.Message, d.Fixes = d.Message+found.clause, found.fixes
		} else if f.Need != "" && f.Need != o.Shape() {
			d.Message = fmt.Sprintf("%s is %s, but the chart needs %s; as it is, %s", o.Path, describe(o), needed(f), reason(f))
			d.Fixes = reshape(p, f)
		}
		p.Report(d)
	}
}
