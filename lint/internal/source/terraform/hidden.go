package terraform

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/provider"
)

// hiddenReleases stands for those of a root that uses Helm and shows none, so
// that they have to be in the modules which are not installed.
func hiddenReleases(reader *config.Reader, modules []*config.Module) []*release.Spec {
	calls := slices.DeleteFunc(slices.Clone(reader.Uninstalled), func(call *config.Block) bool {
		source := strings.ToLower(call.Literal("source"))
		return !strings.Contains(source, "helm") || provider.IsHelm2Module(source)
	})
	if len(calls) == 0 && provider.IsUsed(modules) {
		calls = reader.Uninstalled
	}
	if len(calls) == 0 {
		return nil
	}
	var names []string
	for _, call := range calls {
		names = append(names, call.Name())
	}
	at := calls[0].SourcePlace()
	spec := &release.Spec{Name: names[0], At: at}
	spec.GiveUp(problem.Unchecked(at, "no release of this root module was checked, since these modules are not installed: %s", strings.Join(names, ", ")).
		WithHelp("run `terraform get` in this folder"))
	return []*release.Spec{spec}
}
