package rules

import (
	"fmt"
	"strconv"

	"github.com/helmvet/helmvet/lint"
)

func weakTemplate(p *lint.Pass) {
	for f := range p.Failures {
		o := f.Culprit
		if !f.Unquoted {
			continue
		}
		s := text(o.Value)
		d := lint.Diagnostic{
			Failure: f,
			Message: fmt.Sprintf("%s is fine as a string, but the chart is weak: it prints the value without quotes, so %s", o.Path, reason(f)),
			Help:    "give the value quotes of its own, or add | quote to the template",
		}
		// Quotes would only carry such an expression into the manifest.
		if !helmExpression.MatchString(s) {
			d.Fixes = []lint.Suggestion{replace(o, strconv.Quote(s), "Add quotes for the template to print", true)}
		}
		p.Report(d)
	}
}
