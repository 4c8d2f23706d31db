package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func apiVersion(_ *lint.Pass, f *lint.Failure) (d lint.Diagnostic) {
	if f.Code != lint.NotServed {
		return d
	}
	switch o := f.Culprit; {
	case o == nil:
		d.Message = "the chart renders an API that is not served" + exposedBy(f) + ": " + f.Cause
		d.Help = "a newer version of the chart may have that already"
	case o.Value == true:
		d.Message = fmt.Sprintf("%s turns on an API that is not served: %s", o.Path, f.Cause)
		d.Fixes = []lint.Suggestion{replace(o, false, "Turn it off", false)}
	default:
		d.Message = fmt.Sprintf("%s names an API that is not served: %s", o.Path, f.Cause)
		if s, _ := o.Value.(string); len(f.Choices) > 0 && s != "" && !strings.Contains(s, "\n") {
			d.Fixes = write(o, f.Choices[0], strings.EqualFold(s, f.Choices[0]))
		}
	}
	if len(f.Choices) > 0 {
		d.Message += "; write " + strings.Join(f.Choices, " or ")
	}
	if f.Deploys && f.When == "" {
		d.Help = "--kube-version, or kubeVersion in .helmvet.yaml, makes this an error or ends it"
	}
	return d
}
