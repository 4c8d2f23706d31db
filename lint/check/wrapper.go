package check

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// wrapperReport checks the values.yaml of a wrapper chart as the overrides of its
// dependencies that it is. It returns nil for any other chart.
//
// Helm treats a null there otherwise than in an override, so this is a check of
// its own, and only its warnings count. The release itself tells what fails.
func (r *run) wrapperReport(found *fleet.Release, loaded *chart.Chart) *inspect.Report {
	name := workspace.Join(found.Chart.Path, "values.yaml")
	if found.Chart.Path == "" || found.Chart.WithoutDefaults || found.Chart.ValuesFiles != nil || !loaded.IsWrapper() || r.snapshot.IsForeign(name) {
		return nil
	}
	file, err := r.snapshot.Read(name)
	if err != nil {
		return nil // It has none, or is an archive.
	}
	report, _ := r.wrappers.Get(name, func() (*inspect.Report, error) {
		report := r.inspector.Inspect(inspect.Request{Progress: func() { r.tasks.Renew(found.Task) }, Spec: &release.Spec{
			Chart: release.Chart{Path: found.Chart.Path, WithoutDefaults: true}, Layers: []values.Layer{{Syntax: lint.YAML, Text: file.Text()}},
			SkipSchema: true, Guessed: true,
		}}).Report
		report.Output, report.Problems = nil, slices.DeleteFunc(report.Problems, func(p problem.Problem) bool {
			// An empty map there is the usual way to document a key.
			return p.At.File != file || p.Rule == rule.EmptyMap || r.inspector.Severity(p) != lint.Warning || !loaded.IsForDependency(p.Key)
		})
		for i := range report.Problems {
			report.Problems[i].Fixes = nil // Charts are not read again after an edit, so none could be tried.
		}
		return report, nil
	})
	return report
}
