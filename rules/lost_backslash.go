package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// needless matches a backslash before a character that needs no escape.
var needless = regexp.MustCompile(`\\[^\\,.={}\[\]]`)

func lostBackslash(p *lint.Pass) {
	for o := range p.Overrides {
		s, isString := o.Value.(string)
		if !isSetFlag(o) || !isString || !needless.MatchString(strings.ReplaceAll(o.Text, `\\`, "")) || !p.Prints(s) {
			continue
		}
		meant := strings.NewReplacer(`\\`, `\`, `\,`, `,`).Replace(o.Text)
		p.Report(lint.Diagnostic{
			Override: o,
			Message:  fmt.Sprintf("%s loses its backslash, which %s takes for an escape; Helm gets %s", o.Path, o.Syntax, describe(o)),
			Fixes:    []lint.Suggestion{replace(o, meant, "Double the backslash", !strings.Contains(o.Text, `\n`) && !strings.Contains(o.Text, `\"`))},
		})
	}
}
