package rules

import (
	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
)

// gitOpsRules are reported while the files of Argo CD, Flux, kustomize, k3s and helmfile are read.
func gitOpsRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.InvalidManifest, lint.Error, nil),
		builtIn(rule.LostValue, lint.Warning, nil),
		builtIn(rule.ArgoCDDiscardedValues, lint.Warning, nil),
		builtIn(rule.ArgoCDEmptyVariable, lint.Warning, nil),
		builtIn(rule.FluxUndefinedVariable, lint.Error, nil),
		builtIn(rule.FluxRenamedValues, lint.Warning, nil),
	}
}
