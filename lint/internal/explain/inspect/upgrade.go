package inspect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// IsWhole reports whether the release renders, if only with its failures neutralised.
func (s *Inspection) IsWhole() bool {
	hasError := slices.ContainsFunc(s.Evaluation.Problems, func(p problem.Problem) bool {
		return s.inspector.Severity(p) == lint.Error
	})
	return s.Analysis != nil && s.Analysis.IsWhole() && !hasError
}

// compareWith starts the comparison with what the release was, which may be nil.
func (s *Inspection) compareWith(before *Inspection) {
	if before == nil {
		return
	}
	s.Report.Secrets.Merge(before.Report.Secrets)
	if s.IsWhole() && before.IsWhole() {
		state := func(s *Inspection) upgrade.State {
			return upgrade.State{Evaluation: s.Evaluation, Merged: s.Merged, Analysis: s.Analysis, Usage: s.Usage}
		}
		s.before, s.Comparison = before, upgrade.Compare(state(before), state(s))
		s.Retired = s.Comparison.Retired(s.inspector.IgnoresKey)
	}
}

// upgrade returns the rules' view of the comparison, or nil.
func (s *Inspection) upgrade() *lint.Upgrade {
	c := s.Comparison
	if c == nil {
		return nil
	}
	u := &lint.Upgrade{Refusals: func() []lint.Refusal { return nil }, Orphans: func() []lint.Orphan { return nil }}
	if old, loaded := s.before.Evaluation.Chart, s.Evaluation.Chart; loaded.Version() != old.Version() {
		u.Chart = loaded.Name() + " " + loaded.Version()
	} else if loaded != old {
		u.Chart = "the changed chart"
	}
	for _, r := range s.Retired {
		u.Retired = append(u.Retired, r.Retired)
	}
	if !c.BothRender() {
		return u
	}
	// A release under another name is installed anew.
	if old, spec := s.before.Evaluation.Spec, s.Evaluation.Spec; old.Name == spec.Name && old.Namespace == spec.Namespace {
		u.Refusals = c.Refusals
	}
	u.Orphans = c.Orphans
	return u
}

// addUpdate places a problem at the first of its culprits, or else at the chart's version.
func (s *Inspection) addUpdate(p problem.Problem, culprits []lint.Path) {
	p.At = s.Evaluation.Spec.VersionPlace()
	for i, path := range culprits {
		at := s.Merged.Place(values.Nearest(s.Merged.Root, path))
		if i > 0 {
			p.Related = append(p.Related, problem.Related{
				Message: path.String() + " takes part in this", Key: path, At: at.Span,
			})
		} else if p.Key, p.At = path, at; at.File == nil {
			p.At = s.Evaluation.Spec.At
		}
	}
	switch spec := s.Evaluation.Spec; {
	case p.Severity != lint.Error:
	case spec.IsPatched:
		p.Severity, p.Message = lint.Warning, p.Message+", unless a patch undoes it"
	case len(culprits) == 0 && (s.Merged.Partial || s.before.Merged.Partial):
		p.Severity, p.Message = lint.Warning, p.Message+", unless the values that went unchecked decide it"
	case spec.Guessed && !spec.IsEnvironment:
		p.Severity = lint.Warning
	}
	p.OwnWords = len(p.Message)
	// One override is one finding, however many objects it reaches.
	if i := slices.IndexFunc(s.Report.Problems, func(other problem.Problem) bool {
		return other.Identity() == p.Identity()
	}); i >= 0 {
		known := s.Report.Problems[i]
		if p.Severity == lint.Error && known.Severity != lint.Error {
			known, p = p, known
		}
		known.Related = append(known.Related, problem.Related{Message: p.Message})
		s.Report.Problems[i] = known
		return
	}
	s.add(p)
}
