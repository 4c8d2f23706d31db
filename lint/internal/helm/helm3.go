package helm

import (
	"bytes"
	"maps"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
)

type helm3 struct{}

func (helm3) load(files []*loader.BufferedFile) (*chart.Chart, error) { return loader.LoadFiles(files) }

func (helm3) unpack(archive []byte) ([]*loader.BufferedFile, error) {
	return loader.LoadArchiveFiles(bytes.NewReader(archive))
}

func (helm3) maxFileSize() int64 { return loader.MaxDecompressedFileSize }

func (helm3) processDependencies(c *chart.Chart, overrides map[string]any) (*chart.Chart, error) {
	return c, chartutil.ProcessDependenciesWithMerge(c, overrides)
}

func (helm3) coalesce(c *chart.Chart, overrides map[string]any) (map[string]any, error) {
	return chartutil.CoalesceValues(c, overrides)
}

func (helm3) render(
	c *chart.Chart, final map[string]any, release Release, object map[string]any,
) (map[string]string, error) {
	capabilities := chartutil.DefaultCapabilities.Copy()
	if kube, err := chartutil.ParseKubeVersion(release.KubeVersion); err == nil {
		capabilities.KubeVersion = *kube
	}
	capabilities.APIVersions = release.apiVersions(capabilities.APIVersions)
	capabilities.HelmVersion.Version = "v" + release.Helm.String()
	return engine.Render(c, chartutil.Values{
		"Chart": c.Metadata, "Capabilities": capabilities, "Values": chartutil.Values(final), "Release": object,
	})
}

func (helm3) sort(files map[string]string) (manifests []Manifest, err error) {
	hooks, ordinary, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	for _, m := range ordinary {
		manifests = append(manifests, Manifest{Template: m.Name, Content: m.Content})
	}
	for _, hook := range hooks {
		manifests = append(manifests, Manifest{Template: hook.Path, Content: hook.Manifest, IsHook: true})
	}
	return manifests, err
}

// earlyHelm3 differs in one thing: a null over a default that is null too
// deletes the key. One program cannot link two versions of Helm 3, so the later
// one is given a default that it does delete.
type earlyHelm3 struct{ helm3 }

func (earlyHelm3) coalesce(c *chart.Chart, overrides map[string]any) (map[string]any, error) {
	return chartutil.CoalesceValues(withDeletableNulls(c, overrides), overrides)
}

func withDeletableNulls(c *chart.Chart, overrides map[string]any) *chart.Chart {
	copied := *c
	copied.Values = deletable(c.Values, overrides)
	copied.SetDependencies()
	for _, subchart := range c.Dependencies() {
		// What a parent has for a subchart overrides that one's defaults.
		name := subchart.Name()
		fromParent, _ := c.Values[name].(map[string]any)
		fromUser, _ := overrides[name].(map[string]any)
		given := CloneMap(fromParent)
		Overlay(given, fromUser)
		copied.AddDependency(withDeletableNulls(subchart, given))
	}
	return &copied
}

// deletable returns defaults in which no null lies under a null of the overrides.
func deletable(defaults, overrides map[string]any) map[string]any {
	changed := maps.Clone(defaults)
	for key, given := range overrides {
		usual, declared := defaults[key]
		innerDefaults, hasMap := usual.(map[string]any)
		if inner, isMap := given.(map[string]any); isMap && hasMap {
			changed[key] = deletable(innerDefaults, inner)
		} else if declared && usual == nil && given == nil {
			changed[key] = true
		}
	}
	return changed
}
