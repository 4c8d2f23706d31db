package inspect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// trySuggestions returns the first of a rule's fixes that holds: the source
// can spell it, the edited text means just what the rule meant, the release
// renders with it, and no rule objects to the result.
func (s *inspection) trySuggestions(d diagnostic, reload Reload) []problem.Fix {
	if reload == nil || d.Override == nil || d.Override.Unknown && !d.AtKey {
		return nil
	}
	for _, suggestion := range d.Fixes {
		edits, spelt := s.merged.Spell(suggestion.Changes)
		if !spelt || d.verdict != nil && !s.analysis.MayCure(d.verdict, suggestion.Changes) {
			continue
		}
		release := reload(edits)
		if release == nil {
			continue
		}
		edited := &inspection{Inspector: s.Inspector, release: release, merged: values.Merge(release.Layers), renderer: s.renderer}
		if s.serious(release.Problems, edited.merged.Problems) > s.serious(s.release.Problems, s.merged.Problems) ||
			!equal(edited.merged.Values, values.Changed(s.merged.Values, suggestion.Changes...)) {
			continue
		}
		fixed := []lint.Path{d.Override.Path}
		for _, change := range suggestion.Changes {
			if change.MoveTo != nil {
				fixed = append(fixed, change.MoveTo)
			}
		}
		if edited.analysis = s.analysis.Recheck(edited.merged, fixed); edited.analysis != nil && len(edited.runRules(fixed)) == 0 {
			return []problem.Fix{{Title: suggestion.Title, Safe: suggestion.Safe, Edits: edits}}
		}
	}
	return nil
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
			objects := s.Severity(other) != lint.Info || other.Rule == "not-checked"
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
	if i := slices.IndexFunc(in.Rules, func(rule lint.Rule) bool { return rule.Name == p.Rule }); i >= 0 && p.Severity == "" {
		return in.Rules[i].Severity
	}
	return p.Severity
}

// SameInput reports whether two releases give Helm the same overrides.
func SameInput(a, b *source.Release) bool {
	return slices.EqualFunc(a.Layers, b.Layers, func(a, b values.Layer) bool {
		return a.Syntax == b.Syntax && a.Text.String() == b.Text.String()
	})
}
