package rules

import (
	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
)

// terraformRules concern Terraform's Helm provider, and need no chart.
func terraformRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.ProviderSyntax, lint.Error, nil),
		builtIn(rule.ProviderSilentTrap, lint.Warning, nil),
		builtIn(rule.ProviderAuthConflict, lint.Error, nil),
		builtIn(rule.ProviderEnvIgnored, lint.Warning, nil),
		builtIn(rule.ProviderManifestBug, lint.Warning, nil),
		builtIn(rule.Helm2Leftover, lint.Error, nil),
	}
}
