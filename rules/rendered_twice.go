package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func renderedTwice(_ *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if f.Code != lint.Repeated {
		return d
	}
	outcome := "an upgrade may lose one or both"
	if !f.Deploys {
		d.Severity, outcome = lint.Error, "server-side apply refuses it"
	}
	if f.Cause != "" {
		d.AtKey, d.Message = true, fmt.Sprintf("with %s, %s", o.Path, f.Cause)
		d.Help = "the template has to print both under one key; until then, repeat the first in your value"
		if !f.Deploys {
			d.Help = "leave the key out, or look for the value that sets the chart's own"
		}
		return d
	}
	d.Message = fmt.Sprintf("%s renders an item twice: %s, or %s", o.Path, reason(f), outcome)
	d.Help = "if the other one is the chart's own, look for a value that sets it"
	if repeatsOwnItem(o) {
		// The user sees both, and the later variable may well be meant to build on the earlier.
		d.Severity, d.Help = cmp.Or(d.Severity, lint.Info), "take one of them out"
	}
	return d
}

// repeatsOwnItem reports whether another item of the user's list has the same value in that field.
func repeatsOwnItem(o *lint.Override) bool {
	item := o.Parent
	return item.Path.Last().IsIndex && slices.ContainsFunc(item.Parent.Children, func(other *lint.Override) bool {
		value, _ := o.Path[len(item.Path):].In(other.Value)
		return other != item && o.Shape().IsScalar() && value == o.Value
	})
}
