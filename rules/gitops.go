package rules

import "github.com/helmvet/helmvet/lint"

// gitOpsRules are reported while the manifests of Argo CD and Flux are read.
func gitOpsRules() []lint.Rule {
	return []lint.Rule{
		rule("invalid-manifest", lint.Error, nil),
		rule("argocd-discarded-values", lint.Warning, nil),
		rule("argocd-empty-variable", lint.Warning, nil),
		rule("flux-undefined-variable", lint.Error, nil),
		rule("flux-renamed-values", lint.Warning, nil),
	}
}
