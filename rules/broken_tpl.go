package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func brokenTpl(p *lint.Pass) {
	for f := range blamed(p) {
		s, _ := f.Culprit.Value.(string)
		if !f.InTpl || !strings.Contains(s, "{{") {
			continue
		}
		d := lint.Diagnostic{
			Failure: f,
			Message: fmt.Sprintf("the chart renders %s as a template, and that fails: %s", f.Culprit.Path, reason(f)),
			Help:    "if the braces are meant for another program, wrap them as in {{ `{{ … }}` }}",
		}
		// An expression about the release is meant for Helm, and escaping it would only hide the mistake.
		escaped := expression.ReplaceAllStringFunc(s, func(action string) string {
			if helmExpression.MatchString(action) {
				return action
			}
			return "{{ `" + action + "` }}"
		})
		if escaped != s {
			d.Fixes = []lint.Suggestion{replace(f.Culprit, escaped, "Keep the braces as text", false)}
		}
		p.Report(d)
	}
}

var expression = regexp.MustCompile("\\{\\{[^`]*?\\}\\}")
