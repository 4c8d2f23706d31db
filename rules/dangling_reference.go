package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func danglingReference(p *lint.Pass) {
	for f := range blamed(p) {
		if f.Code != lint.Dangling {
			continue
		}
		o := f.Culprit
		d := lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is %s, but %s", o.Path, describe(o), f.Cause)}
		// Otherwise the override has changed the other end.
		if len(f.Choices) > 0 && len(f.Choices) <= maxKeysNamed && !slices.Contains(f.Choices, literalText(o)) {
			d.Help = "there is only " + strings.Join(f.Choices, ", ")
			if meant := p.Closest(literalText(o), f.Choices); meant != "" && o.Shape() == lint.String && !o.Secret {
				d.Fixes = []lint.Suggestion{replace(o, meant, "Write "+meant, false)}
			}
		}
		p.Report(d)
	}
}

// literalText returns a scalar as a template prints it.
func literalText(o *lint.Override) string { return strings.Trim(literal(o.Value), `"`) }
