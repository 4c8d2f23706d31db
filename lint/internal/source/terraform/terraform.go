// Package terraform finds the releases of Terraform's and OpenTofu's Helm
// provider, in root modules, in Terragrunt's units and in saved plans.
//
// Package config reads the files, eval evaluates them, and provider turns the
// result into releases as each version of the provider would.
package terraform

import (
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// Find is a [source.Finder]. It returns a unit for each root module or
// unit of Terragrunt that has to do with Helm, and for each plan that the user has named.
func Find(repository *source.Repository) []source.Unit {
	cache := &config.Cache{}
	folders := searchFolders(repository, cache)
	units, called := terragruntUnits(repository, cache, folders)
	roots := rootModules(folders, called)
	varFiles := varFilesByRoot(repository, folders, roots)
	reader := &config.Reader{Snapshot: repository.Snapshot, Cache: cache}
	for _, dir := range roots {
		for _, e := range environmentsOf(repository, reader, dir, varFiles[dir]) {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				run := eval.NewRun(repository, &config.Reader{Snapshot: snapshot, Cache: cache}, dir)
				run.VarFiles, run.Environment = e.varFiles, e.name
				found := readRoot(run)
				for _, spec := range found.Releases {
					spec.Environment = e.name
				}
				return found
			})
		}
	}
	for _, named := range repository.Named {
		if isPlan(repository.Snapshot, named) {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				return readPlan(repository, &config.Reader{Snapshot: snapshot, Cache: cache}, named)
			})
		}
	}
	return units
}
