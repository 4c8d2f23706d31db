package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func apiWarning(p *lint.Pass) {
	for f := range blamed(p) {
		if f.Code != lint.Deprecated && f.Code != lint.Discouraged {
			continue
		}
		o := f.Culprit
		d := lint.Diagnostic{
			Failure: f, AtKey: o.Path.Last() == f.Field.Last(),
			Message: fmt.Sprintf("Kubernetes warns about %s: %s: %s", o.Path, field(f), f.Cause),
		}
		if goesOn.MatchString(f.Cause) {
			d.Message = fmt.Sprintf("Kubernetes warns about %s: %s", o.Path, reason(f))
		}
		// Its advice is often against what a tool requires, as with Argo CD's finalizer.
		if f.Code == lint.Discouraged {
			d.Severity = lint.Info
		}
		p.Report(d)
	}
}
