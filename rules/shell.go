package rules

import "github.com/helmvet/helmvet/lint"

// shellRules are reported while a command line or a script is read.
func shellRules() []lint.Rule {
	return []lint.Rule{
		rule("brace-expansion", lint.Error, nil),
		rule("broken-continuation", lint.Error, nil),
		rule("missing-argument", lint.Error, nil),
		rule("unknown-flag", lint.Warning, nil),
	}
}
