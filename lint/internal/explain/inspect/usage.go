package inspect

import (
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// Usage returns what the templates of a Checked release can do with the value at a path.
func (s *Inspection) Usage(path lint.Path) lint.Usage {
	found, _ := s.usages.Get(path.String(), func() (lint.Usage, error) { return s.findUsage(path), nil })
	return found
}

func (s *Inspection) findUsage(path lint.Path) lint.Usage {
	loaded := s.Evaluation.Chart
	templates := loaded.Usage().Exact()
	readElsewhere := sync.OnceValue(func() bool {
		return slices.ContainsFunc(s.Merged.Aliases(path), templates.CanRead) ||
			loaded.SwitchesSubchart(path) || s.byUsersText().CanRead(path) || loaded.UsageByOwnText().Exact().CanRead(path)
	})
	found := lint.Usage{
		Tested: templates.Has(path, usage.Tested), Defaulted: templates.Has(path, usage.Defaulted),
		DefaultsToTrue: templates.DefaultsToTrue(path, s.valueAt),
		Direct:         templates.ReadsDirectly(path) || s.byUsersText().ReadsDirectly(path),
		Read:           templates.CanRead(path) || readElsewhere(),
	}
	for outer := path.Parent(); len(outer) > 0; outer = outer.Parent() {
		found.Merged = found.Merged || templates.Has(outer, usage.Merged)
	}
	found.Computed, found.InSchema = !found.Read && s.mayCompute(path), !found.Read && loaded.InSchema(path)
	world := usage.World{Value: s.valueAt, HasAPI: s.hasAPI, Given: s.Evaluation.Overrides}
	if off := templates.Off(path, world); off != nil && !s.Merged.Partial && !readElsewhere() {
		found.Needs = off
	}
	return found
}

// mayCompute reports whether a template may get at a value without naming it.
// With index .Values $name, that takes the key in quotes somewhere in the chart.
func (s *Inspection) mayCompute(path lint.Path) bool {
	loaded := s.Evaluation.Chart
	if loaded.Usage().ReadsAll() || loaded.UsageByOwnText().CanRead(path) {
		return true
	}
	return loaded.Usage().CanRead(path) && loaded.Templates.Quotes(path.Parent().Last().Key, path.Last().Key)
}

// valueAt returns what a condition sees at a path, without the cost of Helm's own merge.
func (s *Inspection) valueAt(path lint.Path) any {
	value, isGiven := path.In(s.Evaluation.Overrides)
	if !isGiven || lint.ShapeOf(value) == lint.Map && helm.IsEmpty(value) {
		value, _ = path.In(s.Evaluation.Chart.Defaults)
	}
	return value
}

// hasAPI takes every built-in API for served, since a chart has another way for one that is not.
func (s *Inspection) hasAPI(name string) bool {
	group, _, _ := strings.Cut(name, "/")
	return kube.CustomGroup(group+"/v1") == "" || slices.Contains(s.Evaluation.Spec.APIVersions, name)
}

func (s *Inspection) lacksFile(path lint.Path, name string) bool {
	loaded := s.Evaluation.Chart
	return loaded.Usage().Exact().Has(path, usage.NamesFile) && !loaded.HasFile(name)
}

func (s *Inspection) repeatsDefault(o *lint.Override) bool {
	for _, path := range append(s.Merged.Aliases(o.Path), o.Path) {
		for _, defaults := range []map[string]any{s.Evaluation.Chart.Values(), s.Evaluation.Chart.Defaults} {
			if usual, ok := path.In(defaults); ok && helm.Equal(usual, o.Value) {
				return true
			}
		}
	}
	return false
}
