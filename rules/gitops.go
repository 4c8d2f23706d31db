package rules

import "github.com/helmvet/helmvet/lint"

func gitOpsRules() []lint.Rule { return nil }
