// Package config reads .helmvet.yaml.
package config

import (
	"errors"
	"fmt"
	"path"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// Name is the name of the configuration file.
const Name = ".helmvet.yaml"

// Off is the severity of a rule that is switched off.
const Off lint.Severity = "off"

// A Config is the content of a configuration file. The zero Config is that of no file.
type Config struct {
	Path                     string
	KubeVersion, HelmVersion string
	// Exclude holds patterns like those of .gitignore, relative to the file.
	Exclude []string
	// CRDs are the clean paths of files, folders and charts.
	CRDs []string

	// scopes hold the severities of rules, for all files first.
	scopes      []scope
	ignoredKeys []lint.Path
	// copies holds the local copies of charts, by name or by repository/name.
	copies   map[string][]localCopy
	releases []*yamlpos.Node
}

// Find returns the path of the nearest configuration file at or above a
// folder, within its Git repository, or "".
func Find(snapshot *workspace.Snapshot, dir string) string {
	for folder := range workspace.Upward(dir) {
		if snapshot.Exists(workspace.Join(folder, Name)) {
			return workspace.Join(folder, Name)
		}
		if snapshot.IsGitRoot(folder) {
			break
		}
	}
	return ""
}

// Read reads a configuration that may set the severity of the named rules. An
// error starts with the place of the mistake.
func Read(snapshot *workspace.Snapshot, file string, rules []string) (*Config, error) {
	if snapshot.LeadsOut(file) {
		return nil, fmt.Errorf("%s is a link that leads out of the repository; name its target with --config", file)
	}
	content, err := snapshot.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	c := &Config{Path: workspace.Clean(file), copies: map[string][]localCopy{}}
	documents, err := yamlpos.Parse(content.Text())
	if broken, ok := errors.AsType[*yamlpos.Error](err); ok {
		return nil, errorAt(content.Span(broken.Start, broken.End), "%s", broken.Message)
	}
	if len(documents) > 1 && !documents[1].IsNull() {
		return nil, errorAt(documents[1].Place().Span, "a configuration is one document; remove the --- above")
	}
	if len(documents) == 0 {
		return c, nil
	}
	top := documents[0]
	if err := layout(rules).check(top, "the configuration"); err != nil {
		return nil, err
	}

	c.KubeVersion, c.HelmVersion = top.Get("kubeVersion").String(), top.Get("helmVersion").String()
	c.releases = top.Get("releases").List()
	c.Exclude, c.scopes = wordsOf(top.Get("exclude")), []scope{{rules: severitiesOf(top)}}
	for _, item := range top.Get("paths").List() {
		c.scopes = append(c.scopes, scope{scan.NewPatterns(wordsOf(item.Get("match")), c.Dir()), severitiesOf(item)})
	}
	for _, word := range wordsOf(top.Get("ignoreKeys")) {
		pattern, _ := keyPattern(word) // The layout has checked it.
		c.ignoredKeys = append(c.ignoredKeys, pattern)
	}
	for _, item := range top.Get("crds").List() {
		name := workspace.Join(c.Dir(), item.String())
		if !snapshot.Exists(name) {
			return nil, errorAt(item.Place().Span, "there is no file or folder %s to take CRDs from", name)
		}
		c.CRDs = append(c.CRDs, name)
	}
	for _, entry := range top.Get("charts").Merged() {
		c.addCopy(entry.Key.Value, workspace.Join(c.Dir(), entry.Value.String()))
	}
	return c, nil
}

func wordsOf(list *yamlpos.Node) (words []string) {
	for _, item := range list.List() {
		words = append(words, item.String())
	}
	return words
}

// Dir returns the folder that the configuration's paths are relative to.
func (c *Config) Dir() string { return path.Dir(c.Path) }
