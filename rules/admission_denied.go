package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func admissionDenied(p *lint.Pass) {
	for f := range p.Failures {
		if f.Code != lint.Denied {
			continue
		}
		d := lint.Diagnostic{Failure: f, Message: f.Cause, Help: "look for the chart's values for these fields"}
		if o := f.Culprit; o != nil {
			d.Message, d.Help = fmt.Sprintf("%s is %s, so %s", o.Path, describe(o), f.Cause), ""
		}
		p.Report(d)
	}
}
