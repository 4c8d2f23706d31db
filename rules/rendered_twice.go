package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func renderedTwice(p *lint.Pass) {
	printedTwice(p)
	for f := range blamed(p) {
		if f.Code != lint.Repeated {
			continue
		}
		if f.Cause != "" {
			d := lint.Diagnostic{
				Failure: f, AtKey: true, Message: fmt.Sprintf("with %s, %s", f.Culprit.Path, f.Cause),
				Help: "the template has to print both under one key; until then, repeat the first in your value",
			}
			if !f.Deploys {
				d.Severity, d.Help = lint.Error, "leave the key out, or look for the value that sets the chart's own"
			}
			p.Report(d)
			continue
		}
		d := lint.Diagnostic{
			Failure: f, Severity: lint.Error,
			Message: fmt.Sprintf("%s renders an item twice: %s, or server-side apply refuses it", f.Culprit.Path, reason(f)),
			Help:    "if the other one is the chart's own, look for a value that sets it",
		}
		if f.Deploys {
			d.Message = fmt.Sprintf("%s renders an item twice: %s, or an upgrade may lose one or both", f.Culprit.Path, reason(f))
		}
		if repeatsOwnItem(f.Culprit) {
			d.Help = "take one of them out"
			// The user sees both, and the later variable may well be meant to build on the earlier.
			if f.Deploys {
				d.Severity = lint.Info
			}
		}
		p.Report(d)
	}
}

// repeatsOwnItem reports whether another item of the user's list has the same value in that field.
func repeatsOwnItem(o *lint.Override) bool {
	item := o.Parent
	return item.Path.Last().IsIndex && slices.ContainsFunc(item.Parent.Children, func(other *lint.Override) bool {
		value, _ := o.Path[len(item.Path):].In(other.Value)
		return other != item && o.Shape().IsScalar() && value == o.Value
	})
}
