package inspect

import (
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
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
		DefaultsTrue: templates.Has(path, usage.DefaultsTrue),
		Direct:       templates.ReadsDirectly(path) || s.byUsersText().ReadsDirectly(path),
		Read:         templates.CanRead(path) || readElsewhere(),
	}
	for outer := path.Parent(); len(outer) > 0; outer = outer.Parent() {
		found.Merged = found.Merged || templates.Has(outer, usage.Merged)
	}
	found.Computed, found.InSchema = !found.Read && s.mayCompute(path), !found.Read && loaded.InSchema(path)
	if off := s.closedGuard(path); off != nil && !s.Merged.Partial && !readElsewhere() {
		found.Off = off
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

// closedGuard returns a switch that is false, and that every reader of a path lies behind.
func (s *Inspection) closedGuard(path lint.Path) lint.Path {
	for _, guard := range s.Evaluation.Chart.Usage().Exact().Guards(path) {
		value, given := guard.In(s.Merged.Values)
		if !given {
			value, _ = guard.In(s.Evaluation.Chart.Defaults)
		}
		if value == false && !guard.Within(path) {
			return guard
		}
	}
	return nil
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
