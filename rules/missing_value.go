package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func missingValue(p *lint.Pass, f *lint.Failure) (d lint.Diagnostic) {
	switch usual, _ := defaultAt(p, f.Missing).(string); {
	case f.Missing == nil && f.Culprit == nil && f.Refused:
		d.Message = "the chart refuses its own defaults: " + reason(f)
	case f.Missing == nil:
	case f.Stage == lint.Schema:
		d.Message = fmt.Sprintf("%s is not set, and the chart requires it", f.Missing)
	case f.Refused:
		d.Message = fmt.Sprintf("%s is not set, and the chart requires it: %s", f.Missing, reason(f))
	case usual != "":
		d.Message = fmt.Sprintf("%s is not set, and the chart's default does not work: %s", f.Missing, reason(f))
	case f.Stage > lint.Rendering:
		d.Message = fmt.Sprintf("%s is not set, and without it %s", f.Missing, reason(f))
	default:
		d.Message = fmt.Sprintf("%s is not set and has no default, but a template needs it", f.Missing)
	}
	return d
}
