package rules

import (
	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
)

// shellRules are reported while a command line or a script is read.
func shellRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.BraceExpansion, lint.Error, nil),
		builtIn(rule.BrokenContinuation, lint.Error, nil),
		builtIn(rule.MissingArgument, lint.Error, nil),
		builtIn(rule.UnknownFlag, lint.Warning, nil),
	}
}
