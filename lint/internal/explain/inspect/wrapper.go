package inspect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// wrapperReport checks the values.yaml of a wrapper chart as the overrides of its
// dependencies that it is. It returns nil for any other chart.
//
// Helm treats a null there otherwise than in an override, so this is a check of
// its own, and only its warnings count. The release itself tells what fails.
func (s *Inspection) wrapperReport() *Report {
	in, wanted, loaded := s.inspector, s.Evaluation.Spec.Chart, s.Evaluation.Chart
	name := workspace.Join(wanted.Path, "values.yaml")
	hasOwnDefaults := wanted.Path != "" && !wanted.WithoutDefaults && wanted.ValuesFiles == nil
	if !s.Report.Checked || !hasOwnDefaults || !loaded.IsWrapper() || in.Snapshot.IsForeign(name) {
		return nil
	}
	file, err := in.Snapshot.Read(name)
	if err != nil {
		return nil // It has none, or is an archive.
	}
	report, _ := in.wrappers.Get(name, func() (*Report, error) {
		report := in.Inspect(Request{Progress: s.progress, Spec: &release.Spec{
			At: text.Place{Span: file.Line(1)}, Chart: release.Chart{Path: wanted.Path, WithoutDefaults: true},
			Layers: []values.Layer{{Syntax: lint.YAML, Text: file.Text()}}, SkipSchema: true, Guessed: true,
		}}).Report
		report.Output, report.Problems = nil, slices.DeleteFunc(report.Problems, func(p problem.Problem) bool {
			// An empty map there is the usual way to document a key.
			isWarning := in.Severity(p) == lint.Warning && p.Rule != rule.EmptyMap
			return p.At.File != file || !isWarning || !loaded.IsForDependency(p.Key)
		})
		for i := range report.Problems {
			report.Problems[i].Fixes = nil // Charts are not read again after an edit, so none could be tried.
		}
		return report, nil
	})
	return report
}
