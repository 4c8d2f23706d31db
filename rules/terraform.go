package rules

import "github.com/helmvet/helmvet/lint"

// terraformRules concern Terraform's Helm provider, and need no chart.
func terraformRules() []lint.Rule {
	return []lint.Rule{
		rule("provider-syntax", lint.Error, nil),
		rule("provider-silent-trap", lint.Warning, nil),
		rule("provider-auth-conflict", lint.Error, nil),
		rule("provider-env-ignored", lint.Warning, nil),
		rule("provider-manifest-bug", lint.Warning, nil),
		rule("helm2-leftover", lint.Error, nil),
	}
}
