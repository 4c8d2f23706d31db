// Package config reads .helmvet.yaml.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// names are those that a configuration file can have.
var names = []string{".helmvet.yaml", ".helmvet.yml"}

// Off is the severity of a rule that is switched off.
const Off lint.Severity = "off"

// A Config is the content of a configuration file. The zero Config is that of no file.
type Config struct {
	Path string
	// Paths holds those of the configurations around it too, whose settings it inherits.
	Paths                    []string
	KubeVersion, HelmVersion string
	// CRDs are the clean paths of files, folders and charts.
	CRDs []string
	// Manifests are the clean paths of files and folders with objects that the cluster has.
	Manifests []string
	// Removed names the releases whose removal is accepted.
	Removed []string

	excluded []*scan.Patterns
	// scopes hold the severities of rules, for all files first.
	scopes      []scope
	ignoredKeys []lint.Path
	// copies holds the local copies of charts, by name or by repository/name.
	copies   map[string][]localCopy
	releases []*yamlpos.Node
	// units are the releases that it declares, and those around it do.
	units []source.Unit
	// inner are the configurations in the folders beneath, outermost first.
	inner []*Config
}

// Read reads a configuration that may set the severity of the named rules, and that
// inherits from another. An error starts with the place of the mistake.
func Read(snapshot *workspace.Snapshot, file string, rules []string, outer *Config) (*Config, error) {
	if snapshot.LeadsOut(file) {
		return nil, fmt.Errorf("%s is a link that leads out of the repository; name its target with --config", file)
	}
	content, err := snapshot.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	documents, err := yamlpos.Parse(content.Text())
	if broken, ok := errors.AsType[*yamlpos.Error](err); ok {
		return nil, errorAt(content.Span(broken.Start, broken.End), "%s", broken.Message)
	}
	if len(documents) > 1 && !documents[1].IsNull() {
		return nil, errorAt(documents[1].Place().Span, "a configuration is one document; remove the --- above")
	}
	top, dir := append(documents, nil)[0], path.Dir(workspace.Clean(file))
	exists := func(name string) bool { return snapshot.Exists(workspace.Join(dir, name)) }
	if err := layout(rules, exists).check(top, "the configuration"); err != nil {
		return nil, err
	}
	c := &Config{
		Path: workspace.Clean(file), Paths: append(slices.Clip(outer.Paths), workspace.Clean(file)),
		KubeVersion: cmp.Or(top.Get("kubeVersion").String(), outer.KubeVersion),
		HelmVersion: cmp.Or(top.Get("helmVersion").String(), outer.HelmVersion),
		Removed:     slices.Concat(outer.Removed, wordsOf(top.Get("removed"))),
		CRDs:        slices.Concat(outer.CRDs, pathsOf(top.Get("crds"), dir)),
		Manifests:   slices.Concat(outer.Manifests, pathsOf(top.Get("manifests"), dir)),
		excluded:    append(slices.Clip(outer.excluded), scan.NewPatterns(wordsOf(top.Get("exclude")), dir)),
		scopes:      slices.Clip(outer.scopes), ignoredKeys: slices.Clip(outer.ignoredKeys),
		copies: map[string][]localCopy{}, releases: top.Get("releases").List(),
	}
	if severities := severitiesOf(top); len(severities) > 0 {
		c.scopes = append(c.scopes, scope{rules: severities})
	}
	for _, item := range top.Get("paths").List() {
		c.scopes = append(c.scopes, scope{scan.NewPatterns(wordsOf(item.Get("match")), dir), severitiesOf(item)})
	}
	for _, word := range wordsOf(top.Get("ignoreKeys")) {
		pattern, _ := keyPattern(word) // The layout has checked it.
		c.ignoredKeys = append(c.ignoredKeys, pattern)
	}
	for _, entry := range top.Get("charts").Merged() {
		c.addCopy(entry.Key.Value, workspace.Join(dir, entry.Value.String()))
	}
	for name, copies := range outer.copies {
		c.copies[name] = append(c.copies[name], copies...)
	}
	c.units = append(slices.Clip(outer.units), c.ownUnits(rules, outer)...)
	return c, nil
}

func pathsOf(list *yamlpos.Node, dir string) (paths []string) {
	for _, name := range wordsOf(list) {
		paths = append(paths, workspace.Join(dir, name))
	}
	return paths
}

func wordsOf(list *yamlpos.Node) (words []string) {
	for _, item := range list.List() {
		words = append(words, item.String())
	}
	return words
}

// Dir returns the folder that the configuration's paths are relative to.
func (c *Config) Dir() string { return path.Dir(c.Path) }
