package config

import (
	"cmp"
	"errors"
	"path"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

// setKeys are a release's lists of --set strings, in Helm's order of precedence.
var setKeys = []struct {
	key    string
	syntax lint.Syntax
}{
	{"setJSON", lint.SetJSON}, {"set", lint.Set}, {"setString", lint.SetString}, {"setFile", lint.SetFile}, {"setLiteral", lint.SetLiteral},
}

// AllUnits returns a unit for each release that the configuration declares,
// and for each one in the repository's other configuration files.
func (c *Config) AllUnits(repository *source.Repository, rules []string) []source.Unit {
	units := c.units(rules)
	for _, file := range repository.Files {
		if path.Base(file) != Name || file == c.Path {
			continue
		}
		other, err := Read(repository.FS, file, rules)
		if err == nil {
			units = append(units, other.units(rules)...)
			continue
		}
		broken := problem.Problem{Rule: rule.FileSyntax, Message: err.Error()}
		if placed, ok := errors.AsType[*placedError](err); ok {
			broken.Message, broken.At.Span = placed.message, placed.at
		}
		units = append(units, func(*workspace.FS) source.Found {
			return source.Found{Files: []string{file}, Problems: []problem.Problem{broken}}
		})
	}
	return units
}

func (c *Config) units(rules []string) []source.Unit {
	units := make([]source.Unit, len(c.releases))
	for i, declared := range c.releases {
		units[i] = func(fs *workspace.FS) source.Found {
			found := source.Found{Files: []string{c.Path}}
			node := declared
			if file, err := fs.Read(c.Path); err != nil || file != declared.Place().File {
				edited, err := Read(fs, c.Path, rules)
				if err != nil || len(edited.releases) != len(c.releases) {
					return found
				}
				node = edited.releases[i]
			}
			found.Releases = []*source.Release{c.release(fs, node)}
			return found
		}
	}
	return units
}

func (c *Config) release(fs *workspace.FS, node *yamlpos.Node) *source.Release {
	release := &source.Release{
		Name: node.Get("name").String(), Namespace: node.Get("namespace").String(),
		At:          cmp.Or(node.Get("name"), node.Get("chart")).Place(),
		Chart:       source.ChartNamed(node.Get("chart").Text(), node.Get("repo").String(), c.Dir()),
		KubeVersion: cmp.Or(node.Get("kubeVersion").String(), c.KubeVersion),
		SkipSchema:  node.Get("skipSchemaValidation").String() == "true",
	}
	release.Chart.Path = cmp.Or(release.Chart.Path, c.LocalCopy(release.Chart))
	release.Chart.Version = cmp.Or(release.Chart.Version, node.Get("version").String())
	for _, version := range node.Get("apiVersions").List() {
		release.APIVersions = append(release.APIVersions, version.String())
	}
	for _, file := range node.Get("values").List() {
		release.AddValuesFile(fs, c.Dir(), file.Text())
	}
	for _, set := range setKeys {
		for _, item := range node.Get(set.key).List() {
			layer := values.Layer{Syntax: set.syntax, Text: item.Text(), ReadFile: source.FileReader(fs, c.Dir())}
			for _, file := range layer.Files() {
				release.Files = append(release.Files, workspace.Join(c.Dir(), file))
			}
			release.Layers = append(release.Layers, layer)
		}
	}
	return release
}
