package rules

import "github.com/helmvet/helmvet/lint"

func shellRules() []lint.Rule { return nil }
