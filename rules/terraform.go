package rules

import "github.com/helmvet/helmvet/lint"

func terraformRules() []lint.Rule { return nil }
