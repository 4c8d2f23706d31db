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

func unrenderedTemplate(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	at := helmExpression.FindStringIndex(s)
	if at == nil {
		return d
	}
	// The whole line shows that nothing rendered it, not even to remove an escape.
	line, _, _ := strings.Cut(s[strings.LastIndex(s[:at[0]], "\n")+1:], "\n")
	action := s[at[0]:at[1]]
	// What goes to another chart is for that one to render.
	if p.PassesOn(action) || !p.Prints(strings.TrimSpace(line)) {
		return d
	}
	// A chart may render the value where it uses it, and also keep a copy of it as it is.
	const printsProbe = "{{ print `helmvet` `-probe` }}"
	effect := try(p, o, strings.ReplaceAll(s, action, printsProbe))
	isRendered := slices.ContainsFunc(effect.Fields, func(change lint.FieldChange) bool {
		return strings.Contains(fmt.Sprint(change.After), probe)
	})
	if change, reaches := reachesText(effect, action, printsProbe); reaches && !isRendered {
		d.Message = fmt.Sprintf("the chart does not render %s as a template, so its braces reach %s as they are", o.Path, change.Object)
		d.Help = "write the value itself; Helm renders values only where the chart calls tpl"
	}
	return d
}
