// Package flux reads releases from Flux's HelmReleases, as they are after
// kustomize has built them and Flux has substituted their variables.
package flux

import (
	"cmp"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const (
	helmGroup      = "helm.toolkit.fluxcd.io"
	kustomizeGroup = "kustomize.toolkit.fluxcd.io"
)

// Find is a [source.Finder]. Each HelmRelease of each build is a unit.
func Find(repository *source.Repository) []source.Unit {
	checkout := manifest.Open(repository)
	if len(checkout.Mentioning(helmGroup+"/", "HelmRelease")) == 0 {
		return nil
	}
	fleet := fleetOf(checkout)
	units := []source.Unit{source.Reporting(fleet.problems...)}
	for _, b := range fleet.builds {
		units = append(units, func(snapshot *workspace.Snapshot) source.Found { return fleet.readBuild(snapshot, b) })
		units = append(units, fleet.units(b)...)
	}
	return units
}

// cluster returns the [release.Spec.Cluster] of a build. With a kubeConfig, a Kustomization deploys to another.
func (b *build) cluster() string {
	for by := b.by; by.build != nil; by = by.by {
		if by.first.Object(by.index).Get("spec", "kubeConfig") != nil {
			return ""
		}
	}
	if b.tree.leftOut {
		return ""
	}
	if b.tree.isCluster && !clusterFolder.MatchString(b.tree.root+"/") {
		return "Flux " + b.tree.root // Another cluster's folder may have the same name.
	}
	return "Flux " + cmp.Or(b.tree.cluster(), b.tree.root)
}

// readBuild returns the problems of a build itself, and its plain objects.
func (f *fleet) readBuild(snapshot *workspace.Snapshot, b *build) source.Found {
	found := kustomize.Unit(b.result, "HelmRelease", "Kustomization", "ResourceSet")(snapshot)
	for i := range found.Problems {
		found.Problems[i].Doubt(b.tree.doubt, cmp.Or(found.Problems[i].Severity, lint.Error))
	}
	substitute := func(object *manifest.Value) *manifest.Value { return f.variables(snapshot, b).substitute(object) }
	result := func() *kustomize.Result { return b.result(snapshot) }
	found.Manifests = []source.Manifests{kustomize.ManifestsOf(b.cluster(), "default", result, substitute)}
	return found
}

func fleetOf(checkout *manifest.Checkout) *fleet {
	files := slices.Concat(checkout.Mentioning(".toolkit.fluxcd.io/"),
		checkout.Mentioning("apiVersion", "ConfigMap"), checkout.Mentioning("configMapGenerator"),
		checkout.Mentioning("apiVersion", "Secret"), checkout.Mentioning("secretGenerator"))
	return discover(checkout, kustomize.Roots(checkout, files))
}

func (f *fleet) units(b *build) (units []source.Unit) {
	for i, object := range b.first.Objects {
		if object.Is(helmGroup, "HelmRelease") {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				return f.readRelease(snapshot, entry{b, i})
			})
		}
	}
	return units
}

// A Printed finds the HelmReleases among the objects that charts print. What
// they refer to may also be written in the checkout. The zero Printed is ready.
type Printed struct {
	read    sync.Once
	written *fleet
}

// PrintedCluster is the cluster of the HelmReleases that a chart prints, which is that of the chart's release.
const PrintedCluster = "Flux "

// Units returns those of the HelmReleases among some objects.
func (p *Printed) Units(
	checkout *manifest.Checkout, objects func(*workspace.Snapshot) *kustomize.Result,
) []source.Unit {
	f := &fleet{checkout: checkout, byName: map[objectName][]entry{}, written: func() *fleet {
		p.read.Do(func() { p.written = fleetOf(checkout) })
		return p.written
	}}
	b := &build{tree: &tree{}, first: objects(checkout.Snapshot), result: objects}
	f.index(b)
	return f.units(b)
}
