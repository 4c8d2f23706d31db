package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func apiWarning(_ *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if f.Code == lint.Deprecated || f.Code == lint.Discouraged {
		d.AtKey = o.Path.Last() == f.Field.Last()
		d.Message = fmt.Sprintf("Kubernetes warns about %s: %s: %s", o.Path, field(f), f.Cause)
	}
	// Its advice is often against what a tool requires, as with Argo CD's finalizer.
	if f.Code == lint.Discouraged {
		d.Severity = lint.Info
	}
	return d
}
