package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// helmExpression matches template actions that only Helm could evaluate. Other
// programs, such as Alertmanager, have double braces of their own.
var helmExpression = regexp.MustCompile(`\{\{[^{}]*?\.(?:Values|Release|Chart|Capabilities)\.[^{}]*\}\}|\{\{-?\s*include "[^{}]*\}\}`)

func unrenderedTemplate(p *lint.Pass) {
	for o := range p.Overrides {
		s, _ := o.Value.(string)
		if !strings.Contains(s, "{{") || p.RepeatsDefault(o) {
			continue
		}
		at := helmExpression.FindStringIndex(s)
		if at == nil {
			continue
		}
		// The whole line shows that nothing rendered it, not even to remove an escape.
		line, _, _ := strings.Cut(s[strings.LastIndex(s[:at[0]], "\n")+1:], "\n")
		action := s[at[0]:at[1]]
		if !p.Prints(strings.TrimSpace(line)) {
			continue
		}
		const marker = "helmvet-probe"
		change, reaches := reachesText(p.Try(lint.Change{Override: o, Value: strings.ReplaceAll(s, action, marker)}), action, marker)
		if reaches {
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("the chart does not render %s as a template, so its braces reach %s as they are", o.Path, change.Object),
				Help:     "write the value itself; Helm renders values only where the chart calls tpl",
			})
		}
	}
}
