package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func apiVersion(p *lint.Pass) {
	for f := range p.Failures {
		if f.Code != lint.NotServed {
			continue
		}
		o, instead := f.Culprit, strings.Join(f.Choices, " or ")
		d := lint.Diagnostic{Failure: f}
		switch {
		case o == nil && len(f.Involved) > 0:
			d.Message = fmt.Sprintf("the chart renders an API that is not served, and %s only exposes it: %s", exposer(f), f.Cause)
		case o == nil:
			d.Message = "the chart renders an API that is not served: " + f.Cause
		case o.Value == true:
			d.Message = fmt.Sprintf("%s turns on an API that is not served: %s", o.Path, f.Cause)
			d.Fixes = []lint.Suggestion{replace(o, false, "Turn it off", false)}
		default:
			d.Message = fmt.Sprintf("%s names an API that is not served: %s", o.Path, f.Cause)
		}
		if instead != "" {
			d.Message += "; write " + instead
		}
		if o == nil {
			d.Help = "a newer version of the chart may have that already"
		}
		if s, _ := valueOf(o).(string); instead != "" && !strings.Contains(s, "\n") && s != "" {
			d.Fixes = []lint.Suggestion{replace(o, f.Choices[0], "Write "+f.Choices[0], strings.EqualFold(s, f.Choices[0]))}
		}
		if f.Deploys && f.When == "" {
			d.Help = "--kube-version, or kubeVersion in .helmvet.yaml, makes this an error or ends it"
		}
		p.Report(d)
	}
}

func valueOf(o *lint.Override) any {
	if o == nil {
		return nil
	}
	return o.Value
}
