package rules

import (
	"github.com/helmvet/helmvet/lint"
)

// terraformRules concern Terraform's Helm provider, and need no chart.
func terraformRules() []lint.Rule {
	return []lint.Rule{
		builtIn("provider-syntax", lint.Error, nil),
		builtIn("provider-silent-trap", lint.Warning, nil),
		builtIn("provider-auth-conflict", lint.Error, nil),
		builtIn("provider-env-ignored", lint.Warning, nil),
		builtIn("provider-manifest-bug", lint.Warning, nil),
		builtIn("helm2-leftover", lint.Error, nil),
	}
}
