package kustomize

import (
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// ManifestsOf returns the objects of a build, which runs only when they are asked for.
// Deployed, unless it is nil, makes of each what reaches the cluster.
func ManifestsOf(
	cluster, namespace string, build func() *Result, deployed func(*manifest.Value) *manifest.Value,
) source.Manifests {
	return source.Manifests{Cluster: cluster, Namespace: namespace, All: func(yield func(string, map[string]any) bool) {
		for _, object := range build().Objects {
			value := object.Value
			if object.Doubt != nil || len(object.Files) == 0 {
				continue
			}
			if deployed != nil {
				value = deployed(value)
			}
			if data, _ := value.Data().(map[string]any); !yield(object.Files[0], data) {
				return
			}
		}
	}}
}

// ManifestsAt returns the objects in a file or a folder that the configuration names, even if it excludes them too.
func ManifestsAt(repository source.Repository, name string) source.Manifests {
	return ManifestsOf("", "default", func() *Result {
		repository.Files = []string{name}
		if repository.Snapshot.IsFolder(name) {
			repository.Files = scan.New(name, func(string, bool) bool { return false }).Files(repository.Snapshot, nil)
		}
		return Target{Path: name, AsWritten: true}.Build(manifest.Open(&repository), repository.Snapshot)
	}, nil)
}
