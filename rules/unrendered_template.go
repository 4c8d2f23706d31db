package rules

import (
	"fmt"
	"regexp"
	"slices"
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
		// What goes to another chart is for that one to render.
		if p.PassesOn(action) || !p.Prints(strings.TrimSpace(line)) {
			continue
		}
		// A chart may render the value where it uses it, and also keep a copy of it as it is.
		const marker, rendered = "{{ print `helmvet` `-probe` }}", "helmvet-probe"
		effect := p.Try(lint.Change{Override: o, Value: strings.ReplaceAll(s, action, marker)})
		isRendered := slices.ContainsFunc(effect.Fields, func(change lint.FieldChange) bool {
			return strings.Contains(fmt.Sprint(change.After), rendered)
		})
		if change, reaches := reachesText(effect, action, marker); reaches && !isRendered {
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("the chart does not render %s as a template, so its braces reach %s as they are", o.Path, change.Object),
				Help:     "write the value itself; Helm renders values only where the chart calls tpl",
			})
		}
	}
}
