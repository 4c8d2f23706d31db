// Package chart loads a chart once, and holds all that can be known about it
// without a release.
package chart

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/schema"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// A Chart is a loaded chart with its subcharts. It is safe for concurrent use.
type Chart struct {
	helm.Chart
	// Path is the folder or archive that it was loaded from.
	Path string
	// Borrowed names the dependencies that charts/ lacks and that were found elsewhere.
	Borrowed []string
	// NeedsBuild says that a fresh clone lacks some dependency.
	NeedsBuild bool
	// Doubts say where a deploy may get another chart than this. They have no place yet.
	Doubts []problem.Problem

	// Lacking names the dependencies of subcharts that their charts/ lack. Helm
	// notices only when a template of theirs is missed.
	Lacking []string

	// Templates holds the templates of the chart and all its subcharts.
	Templates *templates.Set
	// Subcharts lists the subcharts at every depth, whether enabled or not.
	Subcharts []lint.Subchart
	// Defaults are the values that the chart and its subcharts declare. They
	// must not be changed.
	Defaults map[string]any
	// UsageByOwnText tells which values the chart's defaults and files can read, if tpl is given them.
	UsageByOwnText func() *usage.Usage
	// Paths returns every key that the chart declares or reads, at any depth.
	Paths func() []lint.Path
	// Schemas compiles each values.schema.json once.
	Schemas schema.Cache

	outline *usage.Chart
	// folders maps a chart's prefix in template names to its folder within Path.
	folders map[string]string

	// ownVariation is that of the templates, and of what the chart can give to tpl.
	ownVariation func() templates.Variation

	// mentioningCRDs holds the files that may hold or print a CRD.
	mentioningCRDs func() []helm.File

	switches    switchNames
	instances   once.Map[string, *Instance, error]   // by the values that switch subcharts
	valuesFiles once.Map[string, *valuesFile, error] // by prefix
	crds        once.Map[string, []*kube.CRD, error] // by file
}

func newChart(chartPath string, loaded helm.Chart) *Chart {
	c := &Chart{
		Path: chartPath, Chart: loaded, Templates: templates.NewSet(),
		folders: map[string]string{}, switches: switchNames{},
	}
	c.outline, c.Defaults = c.index(loaded, loaded.Name(), "", nil)
	c.UsageByOwnText = sync.OnceValue(func() *usage.Usage { return c.UsageByText(c.ownTexts()) })
	c.Paths = sync.OnceValue(func() []lint.Path { return c.pathsWithin(nil) })
	c.mentioningCRDs = sync.OnceValue(func() []helm.File {
		isPlain := func(file helm.File) bool { return !kube.MentionsCRD(string(file.Data)) }
		return slices.DeleteFunc(slices.Concat(loaded.AllFiles()), isPlain)
	})
	c.ownVariation = sync.OnceValue(func() templates.Variation {
		return max(c.Templates.Variation(), templates.VariationOf(c.ownTexts()))
	})
	return c
}

// index records a chart whose templates Helm names with prefix and whose values
// lie at the path at. It returns the chart's outline and its defaults.
func (c *Chart) index(loaded helm.Chart, prefix, folder string, at lint.Path) (*usage.Chart, map[string]any) {
	c.folders[prefix] = folder
	outline := &usage.Chart{Name: path.Base(prefix), Prefix: prefix}
	for _, file := range loaded.Templates() {
		name := path.Join(prefix, file.Name)
		c.Templates.Add(name, file.Data)
		if !templates.IsPartial(name) && !loaded.IsLibrary() {
			outline.Templates = append(outline.Templates, name)
		}
	}

	for _, declared := range loaded.Dependencies() {
		if !loaded.HasSubchart(declared.Name) {
			c.Lacking = append(c.Lacking, declared.Name+" in "+path.Join(folder, "charts"))
		}
	}

	defaults := map[string]any{}
	for _, use := range subchartUses(loaded) {
		name := cmp.Or(use.Alias, use.chart.Name())
		subchart := lint.Subchart{Path: at.Key(name), Name: use.chart.Name(), Library: use.chart.IsLibrary()}
		c.switches.add(subchart.Path, false)
		for condition := range strings.SplitSeq(strings.TrimSpace(use.Condition), ",") {
			if condition != "" {
				subchart.Switches = append(subchart.Switches, dotted(at, condition))
			}
		}
		for _, tag := range use.Tags {
			subchart.Switches = append(subchart.Switches, lint.Path{}.Key("tags").Key(tag))
		}
		for _, path := range subchart.Switches {
			c.switches.add(path, true)
		}
		c.Subcharts = append(c.Subcharts, subchart)

		var inner *usage.Chart
		inner, defaults[name] = c.index(use.chart, prefix+"/charts/"+name, path.Join(folder, "charts", use.chart.Name()),
			subchart.Path)
		if use.Condition != "" && len(subchart.Switches) > 0 {
			inner.Condition = subchart.Switches[0]
		}
		outline.Subcharts = append(outline.Subcharts, inner)
	}
	helm.Overlay(defaults, loaded.Values())
	return outline, defaults
}

func dotted(at lint.Path, keys string) lint.Path {
	for key := range strings.SplitSeq(keys, ".") {
		at = at.Key(key)
	}
	return at
}

// A subchartUse is a subchart under one of its names.
type subchartUse struct {
	helm.Dependency
	chart helm.Chart
}

// subchartUses pairs subcharts with their declarations, by name and version as Helm does.
func subchartUses(parent helm.Chart) []subchartUse {
	var uses []subchartUse
	for _, subchart := range parent.Subcharts() {
		before := len(uses)
		for _, declared := range parent.Dependencies() {
			if declared.Name == subchart.Name() && helm.InRange(declared.Version, subchart.Version()) {
				uses = append(uses, subchartUse{declared, subchart})
			}
		}
		if len(uses) > before {
			continue
		}
		// A subchart that misses its declared version keeps its own name, and
		// still obeys a declaration under that name.
		use := subchartUse{chart: subchart}
		for _, declared := range parent.Dependencies() {
			if cmp.Or(declared.Alias, declared.Name) == subchart.Name() {
				use.Dependency = declared
			}
		}
		uses = append(uses, use)
	}
	return uses
}

// SwitchesSubchart reports whether a subchart's condition or tag lies at or beneath a path.
func (c *Chart) SwitchesSubchart(path lint.Path) bool {
	return slices.ContainsFunc(c.Subcharts, func(subchart lint.Subchart) bool {
		return slices.ContainsFunc(subchart.Switches, func(own lint.Path) bool { return own.Within(path) })
	})
}

// usages holds those of the latest charts only, since each takes megabytes.
var usages = once.Recent[*Chart, *usage.Usage]{Size: 8 * runtime.GOMAXPROCS(0)}

// Usage tells which values the templates can read.
func (c *Chart) Usage() *usage.Usage {
	found, _ := usages.Get(c, func() (*usage.Usage, error) { return usage.Analyze(c.Templates, c.outline), nil })
	return found
}

// UsageByText tells which values would be read if tpl were given the strings in a value.
func (c *Chart) UsageByText(value any) *usage.Usage {
	return usage.AnalyzeTexts(c.Templates, c.outline, usage.TemplateTexts(value))
}

// ownTexts returns all that the chart itself could give to tpl.
func (c *Chart) ownTexts() []any {
	texts := []any{c.Defaults}
	files, _ := c.AllFiles()
	for _, file := range files {
		isForPeople := strings.HasSuffix(file.Name, ".md") || strings.HasPrefix(file.Name, "ci/")
		if bytes.Contains(file.Data, []byte("{{")) && !isForPeople {
			texts = append(texts, string(file.Data))
		}
	}
	return texts
}

// Variation tells what two renders with the same overrides can differ by.
func (c *Chart) Variation(overrides map[string]any) templates.Variation {
	return max(c.ownVariation(), templates.VariationOf(overrides))
}

// StoredAt returns the path that a template has if it is not in an archive.
func (c *Chart) StoredAt(template string) string {
	for prefix := path.Dir(template); prefix != "."; prefix = path.Dir(prefix) {
		if folder, ok := c.folders[prefix]; ok {
			return path.Join(c.Path, folder, strings.TrimPrefix(template, prefix))
		}
	}
	return ""
}

// ChartOf returns the own name of the chart or subchart that holds a template, whatever its alias.
func (c *Chart) ChartOf(template string) string {
	prefix, _, _ := strings.Cut(template, "/templates/")
	if folder := c.folders[prefix]; folder != "" {
		return path.Base(folder)
	}
	return c.Name()
}

// StandIn returns the default that takes the place of a value which is wholly
// unknown. Where the chart has none, the placeholder stays.
func (c *Chart) StandIn(o *lint.Override) (usual any, has bool) {
	if o.Value != text.StandIn {
		return nil, false
	}
	usual, _ = o.Path.In(c.Defaults)
	return usual, usual != nil && usual != ""
}

// Keys returns the keys of the map at a path that the chart declares or reads, sorted.
func (c *Chart) Keys(path lint.Path) []string {
	declared, _ := path.In(c.Defaults)
	entries, _ := declared.(map[string]any)
	keys := slices.AppendSeq(c.Usage().Exact().Keys(path), maps.Keys(entries))
	for _, subchart := range c.Subcharts {
		for _, own := range subchart.Switches {
			if len(own) > len(path) && own.Within(path) {
				keys = append(keys, own[len(path)].Key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *Chart) pathsWithin(outer lint.Path) (paths []lint.Path) {
	for _, key := range c.Keys(outer) {
		paths = append(append(paths, outer.Key(key)), c.pathsWithin(outer.Key(key))...)
	}
	return paths
}
