package inspect

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// addFix gives a problem the first of its rule's fixes that holds.
func (s *inspection) addFix(p *problem.Problem, d diagnostic, reload Reload) {
	if reload == nil || d.Override == nil || d.Override.Unknown && !d.AtKey {
		return
	}
	for _, suggestion := range d.Fixes {
		if s.analysis.OverBudget() || d.verdict != nil && !s.analysis.MayCure(d.verdict, suggestion.Changes) {
			continue
		}
		edits, spelt := s.merged.Spell(suggestion.Changes)
		if !spelt {
			// The right fix is known, so a lesser one will not do.
			p.Help = cmp.Or(p.Help, problem.Fix{Title: suggestion.Title}.Advice())
			return
		}
		if s.holds(d.Override, suggestion.Changes, reload(edits)) {
			p.Fixes = []problem.Fix{{Title: suggestion.Title, Safe: suggestion.Safe, Edits: edits}}
			return
		}
	}
}

// holds reports whether a release, read again after a fix for an override,
// means just what the changes meant, renders, and meets no rule's objection.
func (s *inspection) holds(o *lint.Override, changes []lint.Change, release *release.Spec) bool {
	if release == nil {
		return false
	}
	edited := &inspection{Inspector: s.Inspector, release: release, merged: values.Merge(release.Layers), renderer: s.renderer}
	if s.serious(release.Problems, edited.merged.Problems) > s.serious(s.release.Problems, s.merged.Problems) ||
		!helm.Equal(edited.merged.Values, values.Changed(s.merged.Values, changes...)) {
		return false
	}
	fixed := []lint.Path{o.Path}
	for _, change := range changes {
		if change.MoveTo != nil {
			fixed = append(fixed, change.MoveTo)
		}
	}
	edited.analysis = s.analysis.Recheck(edited.merged, fixed)
	return edited.analysis != nil && len(edited.runRules(fixed)) == 0 && !s.analysis.OverBudget()
}

// tryTextFixes returns the first fix for a problem in the text itself after
// which the release renders, and nothing is wrong with the edited lines. Such a
// fix may well bring other mistakes to light.
func (s *inspection) tryTextFixes(p problem.Problem, reload Reload) []problem.Fix {
	for _, fix := range p.Fixes {
		if reload == nil {
			break
		}
		release := reload(fix.Edits)
		if release == nil {
			continue
		}
		after := s.Inspect(release, nil, nil)
		if after.Checked && !slices.ContainsFunc(after.Problems, func(other problem.Problem) bool {
			// An edit that breaks an expression would make its value unknown.
			objects := s.Severity(other) != lint.Info || other.Rule == rule.NotChecked
			return objects && touches(other, p, fix.Edits)
		}) {
			return []problem.Fix{fix}
		}
	}
	return nil
}

// touches reports whether a problem in edited text concerns the key that was
// fixed, or starts within what the edits wrote.
func touches(other, fixed problem.Problem, edits []text.Edit) bool {
	if len(fixed.Key) > 0 && other.Key.Within(fixed.Key) {
		return true
	}
	return slices.ContainsFunc(edits, func(edit text.Edit) bool {
		return other.At.File != nil && other.At.File.Path == edit.File.Path &&
			other.At.Start <= edit.Start+len(edit.With) && edit.Start <= other.At.End
	})
}

// serious counts the errors and warnings.
func (in *Inspector) serious(lists ...[]problem.Problem) int {
	count := 0
	for _, p := range slices.Concat(lists...) {
		if in.Severity(p) != lint.Info {
			count++
		}
	}
	return count
}

// Severity returns a problem's own severity, or else that of its rule.
func (in *Inspector) Severity(p problem.Problem) lint.Severity {
	if i := slices.IndexFunc(in.Rules, func(r lint.Rule) bool { return r.Name == p.Rule.String() }); i >= 0 && p.Severity == "" {
		return in.Rules[i].Severity
	}
	return p.Severity
}

// SameInput reports whether two releases give Helm the same overrides.
func SameInput(a, b *release.Spec) bool {
	return slices.EqualFunc(a.Layers, b.Layers, func(a, b values.Layer) bool {
		return a.Syntax == b.Syntax && a.Text.String() == b.Text.String()
	})
}
