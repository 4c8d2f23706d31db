package rules

import (
	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
)

// gitOpsRules are reported while the manifests of Argo CD and Flux are read.
func gitOpsRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.InvalidManifest, lint.Error, nil),
		builtIn(rule.ArgoCDDiscardedValues, lint.Warning, nil),
		builtIn(rule.ArgoCDEmptyVariable, lint.Warning, nil),
		builtIn(rule.FluxUndefinedVariable, lint.Error, nil),
		builtIn(rule.FluxRenamedValues, lint.Warning, nil),
	}
}
