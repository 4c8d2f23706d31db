// Package k3s reads releases from the HelmCharts and HelmChartConfigs of k3s and RKE2.
package k3s

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const group = "helm.cattle.io"

// An entry is an object of a build.
type entry struct {
	*kustomize.Object
	root string
	// in returns the object in another snapshot.
	in func(*workspace.Snapshot) *kustomize.Object
}

// Find is a [source.Finder]. A unit is a HelmChart with its HelmChartConfig, or either alone.
func Find(repository *source.Repository) (units []source.Unit) {
	checkout := manifest.Open(repository)
	files := checkout.Mentioning([]string{group + "/v1", "HelmChart"})
	if len(files) == 0 {
		return nil
	}
	if len(checkout.Mentioning([]string{group + "/v1", "valuesSecrets"})) > 0 {
		files = append(files, checkout.Mentioning([]string{"apiVersion", "Secret"})...)
	}
	var all []*entry
	for _, root := range kustomize.Roots(checkout, files) {
		build := kustomize.Target{Path: root, AsWritten: true}.Memo(checkout)
		units = append(units, kustomize.Unit(build, "HelmChart", "HelmChartConfig"))
		for i, object := range build(checkout.Snapshot).Objects {
			all = append(all, &entry{
				object, root, func(snapshot *workspace.Snapshot) *kustomize.Object { return build(snapshot).Object(i) },
			})
		}
	}
	add := func(helmChart, config *entry) {
		units = append(units, func(snapshot *workspace.Snapshot) source.Found {
			return read(snapshot, all, helmChart, config)
		})
	}
	// Each cluster may have its own config for a chart that they share.
	configured := map[*entry]bool{}
	for _, e := range all {
		if e.Is(group, "HelmChartConfig") {
			helmChart := nearest(all, e, "HelmChart", e.Name())
			configured[helmChart] = true
			add(helmChart, e)
		}
	}
	for _, e := range all {
		if e.Is(group, "HelmChart") && !configured[e] {
			add(e, nearest(all, e, "HelmChartConfig", e.Name()))
		}
	}
	return units
}

// nearest returns the object of a kind and name, in the namespace of another, whose path is most like that one's.
func nearest(all []*entry, to *entry, kind, name string) *entry {
	found := slices.DeleteFunc(slices.Clone(all), func(e *entry) bool {
		isOfGroup := kind == "Secret" || e.Is(group, kind)
		return e.Kind() != kind || !isOfGroup || e.Name() != name || e.Namespace() != to.Namespace()
	})
	if len(found) == 0 {
		return nil
	}
	return slices.MaxFunc(found, func(a, b *entry) int {
		return chart.Nearness(a.root, to.root) - chart.Nearness(b.root, to.root)
	})
}
