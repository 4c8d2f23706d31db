// Package flux reads releases from Flux's HelmReleases, as they are after
// kustomize has built them and Flux has substituted their variables.
package flux

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

const (
	helmGroup      = "helm.toolkit.fluxcd.io"
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
)

// Find is a [source.Finder]. Each HelmRelease of each build is a unit.
func Find(repository *source.Repository) []source.Unit {
	checkout := manifest.Open(repository)
	if len(checkout.Mentioning([]string{helmGroup + "/", "HelmRelease"})) == 0 {
		return nil
	}
	files := checkout.Mentioning([]string{".toolkit.fluxcd.io/"}, []string{"apiVersion", "ConfigMap"}, []string{"apiVersion", "Secret"},
		[]string{"configMapGenerator"}, []string{"secretGenerator"})
	fleet := discover(checkout, kustomize.Roots(checkout, files))

	units := []source.Unit{func(*workspace.Snapshot) source.Found { return source.Found{Problems: slices.Clone(fleet.problems)} }}
	for _, b := range fleet.builds {
		units = append(units, kustomize.Unit(b.result, "HelmRelease", "Kustomization"))
		for i, object := range b.first.Objects {
			if object.Is(helmGroup, "HelmRelease") {
				units = append(units, func(snapshot *workspace.Snapshot) source.Found { return fleet.readRelease(snapshot, entry{b, i}) })
			}
		}
	}
	return units
}
