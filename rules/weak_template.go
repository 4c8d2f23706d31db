package rules

import (
	"fmt"
	"strconv"

	"github.com/helmvet/helmvet/lint"
)

func weakTemplate(p *lint.Pass) {
	for f := range p.Failures {
		o := f.Culprit
		// A plain word in the same place does better.
		if f.Need != lint.String || o.Shape() != lint.String || f.Stage != lint.Parsing && f.Stage != lint.Decoding {
			continue
		}
		s := text(o.Value)
		outcome := "so " + reason(f)
		if f.Stage == lint.Decoding {
			outcome = "but " + reason(f)
		}
		d := lint.Diagnostic{
			Failure: f,
			Message: fmt.Sprintf("%s is %s, and the chart is weak: it prints that without quotes, %s", o.Path, describe(o), outcome),
			Help:    "correct the value if it is not meant so; the template needs | quote",
		}
		// Quotes would only carry such an expression into the manifest.
		if f.Unquoted && !helmExpression.MatchString(s) {
			d.Fixes = []lint.Suggestion{replace(o, strconv.Quote(s), "Add quotes for the template to print", true)}
		}
		p.Report(d)
	}
}
