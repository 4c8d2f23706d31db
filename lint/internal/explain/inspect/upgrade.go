package inspect

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// IsWhole reports whether the release renders, if only with its failures neutralised.
func (s *Inspection) IsWhole() bool {
	hasError := slices.ContainsFunc(s.Evaluation.Problems, func(p problem.Problem) bool {
		return s.inspector.Severity(p) == lint.Error
	})
	return s.Analysis != nil && s.Analysis.IsWhole() && !hasError
}

func (s *Inspection) state() upgrade.State {
	return upgrade.State{Evaluation: s.Evaluation, Merged: s.Merged, Analysis: s.Analysis, Usage: s.Usage}
}

// compareWith starts the comparison with what the release was, which may be nil.
func (s *Inspection) compareWith(before *Inspection) {
	if before == nil {
		return
	}
	s.Report.Secrets.Merge(before.Report.Secrets)
	if s.IsWhole() && before.IsWhole() {
		s.before, s.Comparison = before, upgrade.Compare(before.state(), s.state())
		s.Retired = s.Comparison.Retired(s.ignoresKey)
	}
}

// upgrade returns the rules' view of the comparison.
func (s *Inspection) upgrade() lint.Upgrade {
	c, u := s.Comparison, lint.Upgrade{IsEdited: s.isEdited, Overruled: s.overruledEdit}
	if c == nil {
		return u
	}
	if old, loaded := s.before.Evaluation.Chart, s.Evaluation.Chart; loaded.Version() != old.Version() {
		u.Chart = loaded.Name() + " " + loaded.Version()
	} else if loaded != old {
		u.Chart = "the changed chart"
	}
	u.OldDefaults = c.OldDefaults()
	for _, r := range s.Retired {
		u.Retired = append(u.Retired, r.Retired)
	}
	if part, _ := c.Move(); part != "" {
		u.Move = "the release's new " + part
	}
	if c.IsFaithful() {
		u.Refusals, u.Orphans, u.Obstacles = c.Refusals(), c.Orphans(), c.Obstacles()
	}
	return u
}

func (s *Inspection) isEdited(path lint.Path) bool {
	if s.before == nil {
		return false
	}
	old, had := path.In(s.before.Merged.Values)
	value, has := path.In(s.Merged.Values)
	return had != has || !helm.Equal(old, value)
}

func (s *Inspection) overruledEdit(o *lint.Override) *lint.Override {
	if s.before == nil || o.Earlier == nil || !o.Earlier.Shape().IsScalar() {
		return nil
	}
	old := values.Find(s.before.Merged.Root, o.Path)
	if old == nil || !helm.Equal(old.Value, o.Value) {
		return nil
	}
	for ; old != nil; old = old.Earlier {
		if helm.Equal(old.Value, o.Earlier.Value) {
			return nil
		}
	}
	return o.Earlier
}

// JudgeRemoval reports what becomes of the data of a release that is whole, and that is no longer declared.
func (s *Inspection) JudgeRemoval(uninstalls bool) {
	s.Report.Problems = nil
	p := &pass{Inspection: s}
	u := lint.Upgrade{IsRemoval: true, Orphans: upgrade.Removal(s.state(), uninstalls)}
	for _, r := range s.inspector.Rules {
		if rule.Named(r.Name) == rule.OrphanedData {
			r.Run(&lint.Pass{Upgrade: u, Report: func(d lint.Diagnostic) { p.report(r, d) }})
		}
	}
}

// placeOfChange returns where the release's new name or namespace is written, or else the chart's version.
func (s *Inspection) placeOfChange() text.Place {
	spec := s.Evaluation.Spec
	if s.Comparison == nil {
		return spec.VersionPlace()
	}
	_, word := s.Comparison.Move()
	earlier := s.before.Evaluation.Spec.At.File
	if file := spec.At.File; word != "" && file != nil && earlier != nil {
		// A line that the change has added, from the declaration on, is taken to be the one.
		for n := file.LineAt(spec.At.Start); n <= file.LineAt(len(file.Content)); n++ {
			line := file.Line(n)
			isNew := strings.Count(file.Content, line.String()) > strings.Count(earlier.Content, line.String())
			if at := strings.LastIndex(line.String(), word); at >= 0 && isNew {
				return text.Place{Span: file.Span(line.Start+at, line.Start+at+len(word))}
			}
		}
		return spec.At
	}
	return spec.VersionPlace()
}

// addUpdate places a problem at the first of its culprits, or else at what else has changed.
func (s *Inspection) addUpdate(p problem.Problem, culprits []lint.Path) {
	spec := s.Evaluation.Spec
	p.At, p.OwnWords = s.placeOfChange(), len(p.Message)
	for i, path := range culprits {
		at := s.Merged.Place(values.Nearest(s.Merged.Root, path))
		if i > 0 {
			p.Related = append(p.Related, problem.Related{
				Message: path.String() + " takes part in this", Key: path, At: at.Span,
			})
		} else if p.Key, p.At = path, at; at.File == nil {
			p.At = spec.At
		}
	}
	isPartial := s.Merged.Partial || s.before != nil && s.before.Merged.Partial
	switch {
	case p.Severity == lint.Info:
	case spec.Guessed && !p.Rule.IsAboutUpgrade() && len(culprits) == 0:
		p.Severity = lint.Info // Its real deployer may well switch that part off.
	case p.Severity != lint.Error:
	case spec.IsPatched:
		p.Severity, p.Message = lint.Warning, p.Message+", unless a patch undoes it"
	case len(culprits) == 0 && isPartial:
		p.Severity, p.Message = lint.Warning, p.Message+", unless the values that went unchecked decide it"
	case spec.Guessed && !spec.IsEnvironment:
		p.Severity = lint.Warning
	}
	// One cause is one finding, however many objects it reaches.
	i := slices.IndexFunc(s.Report.Problems, func(other problem.Problem) bool {
		return other.Rule == p.Rule && other.At.Span == p.At.Span
	})
	if i < 0 {
		s.add(p)
		return
	}
	known := s.Report.Problems[i]
	if p.Severity.Rank() > s.inspector.Severity(known).Rank() {
		known, p = p, known
		known.Related = append(known.Related, p.Related...)
	}
	known.Related = append(known.Related, problem.Related{Message: p.Message})
	s.Report.Problems[i] = known
}
