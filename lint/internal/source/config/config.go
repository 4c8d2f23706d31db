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
	var top *yamlpos.Node
	if len(documents) > 0 {
		top = documents[0]
		if err := layout(rules).check(top, "the configuration"); err != nil {
			return nil, err
		}
	}
	c := &Config{
		Path: workspace.Clean(file), Paths: append(slices.Clip(outer.Paths), workspace.Clean(file)),
		KubeVersion: cmp.Or(top.Get("kubeVersion").String(), outer.KubeVersion),
		HelmVersion: cmp.Or(top.Get("helmVersion").String(), outer.HelmVersion),
		Removed:     slices.Concat(outer.Removed, wordsOf(top.Get("removed"))),
		excluded:    slices.Clip(outer.excluded), scopes: slices.Clip(outer.scopes),
		ignoredKeys: slices.Clip(outer.ignoredKeys),
		copies:      map[string][]localCopy{}, releases: top.Get("releases").List(),
	}
	c.excluded = append(c.excluded, scan.NewPatterns(wordsOf(top.Get("exclude")), c.Dir()))
	if severities := severitiesOf(top); len(severities) > 0 {
		c.scopes = append(c.scopes, scope{rules: severities})
	}
	for _, item := range top.Get("paths").List() {
		c.scopes = append(c.scopes, scope{scan.NewPatterns(wordsOf(item.Get("match")), c.Dir()), severitiesOf(item)})
	}
	for _, word := range wordsOf(top.Get("ignoreKeys")) {
		pattern, _ := keyPattern(word) // The layout has checked it.
		c.ignoredKeys = append(c.ignoredKeys, pattern)
	}
	if c.CRDs, err = c.pathsOf(snapshot, top.Get("crds"), outer.CRDs, "CRDs"); err != nil {
		return nil, err
	}
	if c.Manifests, err = c.pathsOf(snapshot, top.Get("manifests"), outer.Manifests, "manifests"); err != nil {
		return nil, err
	}
	for _, entry := range top.Get("charts").Merged() {
		c.addCopy(entry.Key.Value, workspace.Join(c.Dir(), entry.Value.String()))
	}
	for name, copies := range outer.copies {
		c.copies[name] = append(c.copies[name], copies...)
	}
	c.units = append(slices.Clip(outer.units), c.ownUnits(rules, outer)...)
	return c, nil
}

// pathsOf adds a list of files and folders, which have to exist, to the inherited ones.
func (c *Config) pathsOf(
	snapshot *workspace.Snapshot, list *yamlpos.Node, paths []string, what string,
) ([]string, error) {
	for _, item := range list.List() {
		name := workspace.Join(c.Dir(), item.String())
		if !snapshot.Exists(name) {
			return nil, errorAt(item.Place().Span, "there is no file or folder %s to take %s from", name, what)
		}
		paths = append(slices.Clip(paths), name)
	}
	return paths, nil
}

func wordsOf(list *yamlpos.Node) (words []string) {
	for _, item := range list.List() {
		words = append(words, item.String())
	}
	return words
}

// Dir returns the folder that the configuration's paths are relative to.
func (c *Config) Dir() string { return path.Dir(c.Path) }
