package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func unescapedDot(p *lint.Pass) {
	for f := range blamed(p) {
		o := f.Culprit
		_, declared := p.Default(o.Path)
		changes := flatten(o)
		// A key that the chart declares is meant as that key.
		if !isImplied(o) || changes == nil || declared || f.Need != lint.String || !isFreeForm(p, o.Path.Parent()) {
			continue
		}
		p.Report(lint.Diagnostic{
			Failure: f, AtKey: true,
			Message: fmt.Sprintf("the dots after %s make nested maps, but the chart needs a string there", o.Path),
			Help:    `write \. for a dot that is part of a name`,
			Fixes:   []lint.Suggestion{{Title: "Escape the dots", Safe: true, Changes: changes}},
		})
	}
}

// isFreeForm reports whether a map takes keys of the user's choosing.
func isFreeForm(p *lint.Pass, path lint.Path) bool { return p.Usage(path.Key("any key at all")).Read }
