package rules

import (
	"github.com/helmvet/helmvet/lint"
)

// gitOpsRules are reported while the files of Argo CD, Flux, kustomize, k3s and helmfile are read.
func gitOpsRules() []lint.Rule {
	return []lint.Rule{
		builtIn("invalid-manifest", lint.Error, nil),
		builtIn("argocd-discarded-values", lint.Warning, nil),
		builtIn("argocd-empty-variable", lint.Warning, nil),
		builtIn("flux-undefined-variable", lint.Error, nil),
		builtIn("flux-renamed-values", lint.Warning, nil),
	}
}
