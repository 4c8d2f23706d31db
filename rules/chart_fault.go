package rules

import "github.com/helmvet/helmvet/lint"

func chartFault(p *lint.Pass) {
	for f := range p.Failures {
		if f.Culprit != nil || f.Missing != nil || f.Refused {
			continue
		}
		d := lint.Diagnostic{Failure: f, Message: "the chart is at fault, not an override: " + reason(f)}
		if f.Stage == lint.Parsing {
			d.Message += " (" + f.Cause + ")"
		}
		switch {
		case f.Stage == lint.UnknownField && len(f.Involved) == 0:
			d.Severity = lint.Info
		case f.Stage == lint.UnknownField:
			d.Severity = lint.Warning
		case f.Stage == lint.Validation:
			d.Message = "the chart renders something invalid with these values: " + reason(f)
			d.Help = "look for a value that the template needs here and that is not set"
		}
		p.Report(d)
	}
}
