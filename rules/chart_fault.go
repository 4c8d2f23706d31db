package rules

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func chartFault(_ *lint.Pass, f *lint.Failure) (d lint.Diagnostic) {
	if f.Culprit != nil || f.Missing != nil || f.Refused {
		return d
	}
	d.Message = "the chart is at fault" + cmp.Or(exposedBy(f), ", not an override") + ": " + reason(f)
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
	return d
}

// exposedBy returns a clause on the override that leads to a chart's fault, if any does.
// That is one with the name of the faulty field, and else the first.
func exposedBy(f *lint.Failure) string {
	if len(f.Involved) == 0 {
		return ""
	}
	exposer := f.Involved[0].Path
	for _, o := range slices.Backward(f.Involved) {
		if i := slices.Index(o.Path, f.Field.Parent().Last()); i >= 0 && !o.Path[i].IsIndex {
			exposer = o.Path[:i+1]
		}
	}
	return ", and " + exposer.String() + " only exposes it"
}
