package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func brokenTpl(_ *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	if !f.InTpl || !strings.Contains(s, "{{") {
		return d
	}
	d.Message = fmt.Sprintf("the chart renders %s as a template, and that fails: %s", o.Path, reason(f))
	d.Help = "if the braces are meant for another program, wrap them as in {{ `{{ … }}` }}"
	// An expression about the release is meant for Helm, and escaping it would only hide the mistake.
	escaped := expression.ReplaceAllStringFunc(s, func(action string) string {
		if helmExpression.MatchString(action) {
			return action
		}
		return "{{ `" + action + "` }}"
	})
	if escaped != s {
		d.Fixes = []lint.Suggestion{replace(o, escaped, "Keep the braces as text", false)}
	}
	return d
}

var expression = regexp.MustCompile("\\{\\{[^`]*?\\}\\}")
