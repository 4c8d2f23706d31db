package cli

import (
	"os"
	"slices"
)

// pluginName is the name in plugin.yaml.
const pluginName = "vet"

// isPlugin reports whether Helm started the program as its plugin.
func isPlugin() bool { return os.Getenv("HELM_PLUGIN_NAME") == pluginName }

// withDefaultCommand makes "helm vet CHART" short for "helm vet lint CHART".
func withDefaultCommand(args []string) []string {
	commands := []string{
		"lint", "trace", "list", "values", "render", "changes", "rules", "lsp", "version", "completion",
		"help", "--help", "-h",
	}
	if len(args) > 0 && slices.Contains(commands, args[0]) {
		return args
	}
	return append([]string{"lint"}, args...)
}
