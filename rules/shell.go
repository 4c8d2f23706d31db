package rules

import (
	"github.com/helmvet/helmvet/lint"
)

// shellRules are reported while a command line or a script is read.
func shellRules() []lint.Rule {
	return []lint.Rule{
		builtIn("brace-expansion", lint.Error, nil),
		builtIn("broken-continuation", lint.Error, nil),
		builtIn("missing-argument", lint.Error, nil),
		builtIn("unknown-flag", lint.Warning, nil),
	}
}
