package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"helm.sh/helm/v3/pkg/chart"
	loader3 "helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

// ReadValues4 reads a values file as Helm 4 does: all its documents, merged.
func ReadValues4(stored []byte) (map[string]any, error) {
	return loader.LoadValues(bytes.NewReader(stored))
}

type helm4 struct{ isQuick bool }

func (helm4) load(files []*loader3.BufferedFile) (*chart.Chart, error) {
	loaded, err := loader.LoadFiles(each(files, func(f *loader3.BufferedFile) *archive.BufferedFile {
		return &archive.BufferedFile{Name: f.Name, Data: f.Data}
	}))
	if err != nil {
		return nil, err
	}
	// Helm 4 has another loader for v3, and cannot install what that returns.
	if version := loaded.Metadata.APIVersion; version != chart4.APIVersionV1 && version != chart4.APIVersionV2 {
		return nil, fmt.Errorf("its apiVersion is %s, and Helm 4 installs only v1 and v2", version)
	}
	return from4(loaded), nil
}

func (helm4) unpack(packed []byte) ([]*loader3.BufferedFile, error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(packed))
	return each(files, func(f *archive.BufferedFile) *loader3.BufferedFile {
		return &loader3.BufferedFile{Name: f.Name, Data: f.Data}
	}), err
}

func (helm4) maxFileSize() int64 { return archive.MaxDecompressedChartSize }

func (helm4) processDependencies(c *chart.Chart, overrides map[string]any) (*chart.Chart, error) {
	processed := to4(c)
	err := chartutil.ProcessDependencies(processed, overrides)
	return from4(processed), err
}

func (helm4) coalesce(c *chart.Chart, overrides map[string]any) (map[string]any, error) {
	return util.CoalesceValues(to4(c), overrides)
}

func (h helm4) render(
	c *chart.Chart, final map[string]any, release Release, object map[string]any,
) (map[string]string, error) {
	capabilities := common.DefaultCapabilities.Copy()
	if kube, err := common.ParseKubeVersion(release.KubeVersion); err == nil {
		capabilities.KubeVersion = *kube
	}
	capabilities.APIVersions = release.apiVersions(capabilities.APIVersions)
	capabilities.HelmVersion.Version = "v" + release.Helm.String()
	var e engine.Engine
	if h.isQuick {
		e.CustomTemplateFuncs = quickFunctions
	}
	// The context reaches only lookup, which has no cluster here.
	return e.RenderWithContext(context.Background(), to4(c), common.Values{
		"Capabilities": capabilities, "Values": common.Values(final), "Release": object,
	})
}

func (helm4) sort(files map[string]string) (manifests []Manifest, err error) {
	hooks, ordinary, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	for _, m := range ordinary {
		manifests = append(manifests, Manifest{Template: m.Name, Content: m.Content})
	}
	for _, hook := range hooks {
		manifests = append(manifests, Manifest{Template: hook.Path, Content: hook.Manifest, IsHook: true})
	}
	return manifests, err
}

func to4(c *chart.Chart) *chart4.Chart {
	file := func(f *chart.File) *common.File { return &common.File{Name: f.Name, Data: f.Data} }
	converted := &chart4.Chart{
		Metadata: recast[chart4.Metadata](c.Metadata), Lock: recast[chart4.Lock](c.Lock), Values: c.Values, Schema: c.Schema,
		Templates: each(c.Templates, file), Files: each(c.Files, file),
	}
	converted.SetDependencies(each(c.Dependencies(), to4)...)
	return converted
}

func from4(c *chart4.Chart) *chart.Chart {
	file := func(f *common.File) *chart.File { return &chart.File{Name: f.Name, Data: f.Data} }
	converted := &chart.Chart{
		Metadata: recast[chart.Metadata](c.Metadata), Lock: recast[chart.Lock](c.Lock), Values: c.Values, Schema: c.Schema,
		Templates: each(c.Templates, file), Files: each(c.Files, file), Raw: each(c.Raw, file),
	}
	converted.SetDependencies(each(c.Dependencies(), from4)...)
	return converted
}

// recast copies a Chart.yaml or a Chart.lock into the other Helm's type for it.
func recast[To, From any](from *From) (to *To) {
	// Both types were made to be read from the same JSON.
	spelt, _ := json.Marshal(from)
	_ = json.Unmarshal(spelt, &to)
	return to
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}
