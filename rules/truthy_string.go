package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func truthyString(p *lint.Pass) {
	for o := range p.Overrides {
		s, _ := o.Value.(string)
		word, _ := unquote(s)
		if usual, _ := p.Default(o.Path); lint.ShapeOf(usual) == lint.Boolean {
			word = cmp.Or(p.Closest(word, []string{"false"}), word)
		}
		meant, isWord := truthOf(word)
		isCondition := slices.ContainsFunc(p.Subcharts, func(subchart lint.Subchart) bool {
			return slices.ContainsFunc(subchart.Switches, func(path lint.Path) bool { return slices.Equal(path, o.Path) })
		})
		if !isWord || p.RepeatsDefault(o) {
			continue
		}
		// To a template, the word true is true anyway.
		if isMisread := isCondition || !meant && p.Usage(o.Path).Tested; !isMisread || !actsAsOpposite(p, o, meant) {
			continue
		}
		message := fmt.Sprintf("%s is %s, and a template takes any text for true", o.Path, describe(o))
		if isCondition {
			message = fmt.Sprintf("%s is %s, and Helm ignores a subchart's switch unless it is a boolean", o.Path, describe(o))
		}
		p.Report(lint.Diagnostic{
			Override: o, Message: message, Fixes: []lint.Suggestion{replace(o, meant, "Make it a boolean", true)},
		})
	}
}

// actsAsOpposite reports whether a word does what the opposite boolean would.
// Where the chart only prints it, a string is the way to get "false" past an if.
func actsAsOpposite(p *lint.Pass, o *lint.Override, meant bool) bool {
	word := text(o.Value)
	apartFromWord := func(change lint.FieldChange) bool {
		return !strings.Contains(fmt.Sprint(change.Before), word)
	}
	opposite := p.Try(lint.Change{Override: o, Value: !meant})
	if !opposite.Renders || slices.ContainsFunc(opposite.Fields, apartFromWord) {
		return false
	}
	changes := p.Try(lint.Change{Override: o, Value: meant}).Fields
	return len(opposite.Fields) == 0 && len(changes) > 0 || slices.ContainsFunc(changes, apartFromWord)
}
