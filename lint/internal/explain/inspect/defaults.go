package inspect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// keepMistakesInDefaults leaves of the check of a chart's own values.yaml what is
// wrong whatever a release adds to it. The releases themselves tell what fails.
func (s *Inspection) keepMistakesInDefaults() {
	all, diagnostics := s.Report.Problems, s.Diagnostics
	s.Report.Problems, s.Report.Undefined, s.Diagnostics = nil, nil, nil
	for i, p := range all {
		d := Diagnostic{}
		if at := slices.IndexFunc(diagnostics, func(d Diagnostic) bool { return d.Problem == i }); at >= 0 {
			d = diagnostics[at]
		}
		if p.At.File == s.Evaluation.Spec.At.File && s.inspector.Severity(p) == lint.Warning && s.isMistakeInDefaults(p, d) {
			d.Problem = len(s.Report.Problems)
			s.Diagnostics = append(s.Diagnostics, d)
			s.add(p)
		}
	}
}

func (s *Inspection) isMistakeInDefaults(p problem.Problem, d Diagnostic) bool {
	if p.Rule == rule.DuplicateKey {
		return true
	}
	// An empty value there is the usual way to document a key.
	if d.Override == nil || d.Override.Value == "" || helm.IsEmpty(d.Override.Value) || p.Rule == rule.SwitchedOff {
		return false
	}
	isForSubchart := slices.ContainsFunc(s.Evaluation.Chart.Subcharts, func(subchart lint.Subchart) bool {
		return !subchart.Library && p.Key.Within(subchart.Path)
	})
	switch {
	case isForSubchart:
		return true
	case p.Rule == rule.UnknownKey:
		// A leftover has no other place, or one that is taken.
		return len(d.Fixes) > 0 && values.Find(s.Merged.Root, d.Fixes[0].Changes[0].Path()) == nil
	}
	return d.Override.Value != false && !helm.Equal(d.Override.Value, 0.0) &&
		p.Rule != rule.DanglingReference && (d.Verdict == nil || d.Verdict.Code != lint.Repeated)
}
