package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

func truthyString(p *lint.Pass) {
	for o := range p.Overrides {
		s, _ := o.Value.(string)
		word, _ := unquote(s)
		meant, isWord := truthOf(word)
		isCondition := slices.ContainsFunc(p.Subcharts, func(subchart lint.Subchart) bool {
			return slices.ContainsFunc(subchart.Switches, func(path lint.Path) bool { return slices.Equal(path, o.Path) })
		})
		if !isWord || meant && !isCondition || p.RepeatsDefault(o) || !isCondition && !p.Usage(o.Path).Tested {
			continue
		}
		// A chart that also prints the word, or compares it, does not act as for the opposite.
		if !p.Try(lint.Change{Override: o, Value: !meant}).None() || len(p.Try(lint.Change{Override: o, Value: meant}).Fields) == 0 {
			continue
		}
		message := fmt.Sprintf("%s is %s, and a template takes any text for true", o.Path, describe(o))
		if isCondition {
			message = fmt.Sprintf("%s is %s, and Helm ignores a subchart's switch unless it is a boolean", o.Path, describe(o))
		}
		p.Report(lint.Diagnostic{Override: o, Message: message, Fixes: []lint.Suggestion{replace(o, meant, "Make it a boolean", true)}})
	}
}
