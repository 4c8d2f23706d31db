package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func chartFault(p *lint.Pass) {
	for f := range p.Failures {
		if f.Culprit != nil || f.Missing != nil || f.Refused {
			continue
		}
		d := lint.Diagnostic{Failure: f, Message: "the chart is at fault, not an override: " + reason(f)}
		if len(f.Involved) > 0 {
			d.Message = fmt.Sprintf("the chart is at fault, and %s only exposes it: %s", exposer(f), reason(f))
		}
		if f.Stage == lint.Parsing {
			d.Message += " (" + f.Cause + ")"
		}
		switch {
		case f.Deploys && len(f.Involved) == 0:
			d.Severity = lint.Info
		case f.Deploys:
		case f.Stage == lint.UnknownField || f.Code == lint.Repeated:
			d.Help = "only server-side apply refuses this, which Helm 4 and Flux use unless they are told not to"
		case f.Stage == lint.Validation:
			d.Message = "the chart renders something invalid with these values: " + reason(f)
			d.Help = "look for a value that the template needs here and that is not set"
		}
		p.Report(d)
	}
}

// exposer returns the override that leads to a chart's fault: one with the name
// of the faulty field, and else the first.
func exposer(f *lint.Failure) lint.Path {
	for _, o := range f.Involved {
		i := slices.IndexFunc(o.Path, func(step lint.Step) bool { return !step.IsIndex && step == f.Field.Parent().Last() })
		if i >= 0 {
			return o.Path[:i+1]
		}
	}
	return f.Involved[0].Path
}
