package config

import (
	"cmp"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// setKeys name a release's lists of --set strings.
var setKeys = map[lint.Syntax]string{
	lint.Set: "set", lint.SetString: "setString", lint.SetJSON: "setJSON",
	lint.SetFile: "setFile", lint.SetLiteral: "setLiteral",
}

func (c *Config) ownUnits(rules []string, outer *Config) []source.Unit {
	units := make([]source.Unit, len(c.releases))
	for i, declared := range c.releases {
		units[i] = func(snapshot *workspace.Snapshot) source.Found {
			found := source.Found{Files: []string{c.Path}}
			node := declared
			if file, err := snapshot.Read(c.Path); err != nil || file != declared.Place().File {
				edited, err := Read(snapshot, c.Path, rules, outer)
				if err != nil || len(edited.releases) != len(c.releases) {
					return found
				}
				node = edited.releases[i]
			}
			found.Releases = []*release.Spec{c.release(snapshot, node)}
			return found
		}
	}
	return units
}

func (c *Config) release(snapshot *workspace.Snapshot, node *yamlpos.Node) *release.Spec {
	spec := &release.Spec{
		Name: node.Get("name").String(), Namespace: node.Get("namespace").String(),
		At:          cmp.Or(node.Get("name"), node.Get("chart")).Place(),
		Chart:       source.ChartNamed(snapshot, node.Get("chart").Text(), node.Get("repo").String(), c.Dir()),
		KubeVersion: cmp.Or(node.Get("kubeVersion").String(), c.KubeVersion),
		SkipSchema:  node.Get("skipSchemaValidation").String() == "true",
	}
	source.SetVersion(spec, node.Get("version").Text())
	spec.Chart.Path = cmp.Or(spec.Chart.Path, c.LocalCopy(spec.Chart))
	spec.APIVersions = wordsOf(node.Get("apiVersions"))
	for _, file := range node.Get("values").List() {
		source.AddValuesFile(snapshot, spec, c.Dir(), file.Text())
	}
	for _, syntax := range helmcli.SetSyntaxes {
		for _, item := range node.Get(setKeys[syntax]).List() {
			layer := values.Layer{Syntax: syntax, Text: item.Text(), ReadFile: source.FileReader(snapshot, c.Dir())}
			for _, file := range layer.Files() {
				spec.Files = append(spec.Files, workspace.Join(c.Dir(), file))
			}
			spec.Layers = append(spec.Layers, layer)
		}
	}
	return spec
}
