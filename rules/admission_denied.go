package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func admissionDenied(_ *lint.Pass, f *lint.Failure) (d lint.Diagnostic) {
	switch o := f.Culprit; {
	case f.Code != lint.Denied:
	case o == nil:
		d.Message, d.Help = f.Cause, "look for the chart's values for these fields"
	default:
		d.Message = fmt.Sprintf("%s is %s, so %s", o.Path, describe(o), f.Cause)
	}
	return d
}
