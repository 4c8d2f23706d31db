package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func truthyString(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	word, _ := unquote(s)
	if defaultShape(p, o.Path) == lint.Boolean {
		word = cmp.Or(p.Closest(word, []string{"false"}), word)
	}
	meant, isWord := truthOf(word)
	isCondition := slices.ContainsFunc(p.Subcharts, func(subchart lint.Subchart) bool {
		return slices.ContainsFunc(subchart.Switches, func(path lint.Path) bool { return slices.Equal(path, o.Path) })
	})
	// To a template, the word true is true anyway.
	isMisread := isWord && (isCondition || !meant && p.Usage(o.Path).Tested)
	if !isMisread || !actsAsOpposite(p, o, meant) {
		return d
	}
	d.Message = fmt.Sprintf("%s is %s, and a template takes any text for true", o.Path, describe(o))
	if isCondition {
		d.Message = fmt.Sprintf("%s is %s, and Helm ignores a subchart's switch unless it is a boolean", o.Path, describe(o))
	}
	d.Fixes = []lint.Suggestion{replace(o, meant, "Make it a boolean", true)}
	return d
}

// actsAsOpposite reports whether a word does what the opposite boolean would.
// Where the chart only prints it, a string is the way to get "false" past an if.
func actsAsOpposite(p *lint.Pass, o *lint.Override, meant bool) bool {
	word := text(o.Value)
	apartFromWord := func(change lint.FieldChange) bool {
		return !strings.Contains(fmt.Sprint(change.Before), word)
	}
	opposite := try(p, o, !meant)
	if !opposite.Renders || slices.ContainsFunc(opposite.Fields, apartFromWord) {
		return false
	}
	changes := try(p, o, meant).Fields
	return len(opposite.Fields) == 0 && len(changes) > 0 || slices.ContainsFunc(changes, apartFromWord)
}
