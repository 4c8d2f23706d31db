package check

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// confirmFixes keeps the fixes that hold for everything that reads the edited
// text. So far each was tried only in the release that found the mistake.
func (r *run) confirmFixes(o *outcome) {
	r.tasks.each(r.ctx, len(o.mistakes), func(i int) {
		m := o.mistakes[i]
		held := slices.IndexFunc(m.Fixes, func(fix problem.Fix) bool { return r.curesGroup(o, m, fix) && r.harmsNoOther(o, m, fix) })
		if held < 0 {
			m.Fixes = nil
		} else {
			m.Fixes = m.Fixes[held : held+1]
		}
	})
}

// curesGroup tries the fix for a problem that concerns no one release.
func (r *run) curesGroup(o *outcome, m *mistake, fix problem.Fix) bool {
	if m.group == nil {
		return true
	}
	edited, ok := o.snapshot.With(fix.Edits)
	return ok && len(r.call(m.group.unit, edited).Problems) < len(m.group.Problems)
}

func (r *run) harmsNoOther(o *outcome, m *mistake, fix problem.Fix) bool {
	for _, other := range o.inventory.releases {
		reads := slices.ContainsFunc(fix.Edits, func(edit text.Edit) bool { return slices.Contains(other.reads, edit.File.Path) })
		if !reads || len(m.releases) == 1 && other == m.releases[0] {
			continue
		}
		edited := r.reload(o.snapshot, other, fix.Edits)
		if edited == nil {
			return false
		}
		if inspect.SameInput(other.Spec, edited) {
			continue
		}
		before := o.reports[other]
		if before == nil {
			before = r.inspect(other, other.Spec, nil)
		}
		// A file that did not parse hid its other mistakes.
		if m.Rule != rule.ValuesSyntax && m.Rule != rule.FileSyntax && r.isWorse(before, r.inspect(other, edited, nil)) {
			return false
		}
	}
	return true
}

// isWorse reports whether a release has an error or a warning that it had not before.
func (r *run) isWorse(before, after *inspect.Report) bool {
	return slices.ContainsFunc(after.Problems, func(p problem.Problem) bool {
		return r.inspector.Severity(p) != lint.Info && !slices.ContainsFunc(before.Problems, func(old problem.Problem) bool {
			return old.Rule == p.Rule && slices.Equal(old.Key, p.Key)
		})
	})
}

// maxFixRounds bounds how often a fix may bring another mistake to light.
const maxFixRounds = 100

// fix applies fixes until none is left. Those to arguments come last and
// apart, since only the user can make them.
func (r *run) fix(first *outcome) (*Result, error) {
	inFiles := func(edit text.Edit) bool {
		return edit.File.Path != workspace.CommandLine && edit.File.Path != workspace.Stdin
	}
	fixed, count, err := r.settle(first, inFiles)
	if err != nil {
		return nil, err
	}
	withArguments, argumentFixes, err := r.settle(fixed, func(edit text.Edit) bool { return edit.File.Path == workspace.CommandLine })
	if err != nil {
		return nil, err
	}

	fixed.secrets.Merge(first.secrets)
	result := fixed.result()
	result.Fixed = count
	if argumentFixes > 0 {
		result.Arguments = withArguments.presenter().Arguments(withArguments.snapshot.Overlay()[workspace.CommandLine])
	}
	for _, path := range slices.Sorted(maps.Keys(fixed.snapshot.Overlay())) {
		after := fixed.snapshot.Overlay()[path]
		if before, err := first.snapshot.Read(path); err == nil && before.Content != after.Content {
			result.Rewrites = append(result.Rewrites, Rewrite{File: path, Old: before.Bytes(), New: after.Bytes(), Diff: fixed.presenter().Diff(before, after)})
		}
	}
	return result, nil
}

// settle applies the fixes whose edits are all allowed, round after round, and counts them.
func (r *run) settle(current *outcome, allowed func(text.Edit) bool) (*outcome, int, error) {
	count := 0
	for range maxFixRounds {
		fixes := r.compatibleFixes(current, allowed)
		if len(fixes) == 0 {
			break
		}
		next, err := r.after(current, fixes)
		// Fixes that each hold may still clash. One alone is known to hold.
		for err == nil && len(fixes) > 1 && next.hasMistakeNotIn(current) {
			fixes = fixes[:len(fixes)/2]
			next, err = r.after(current, fixes)
		}
		if err != nil {
			return nil, 0, err
		}
		current, count = next, count+len(fixes)
	}
	return current, count, nil
}

// compatibleFixes returns the edits of as many trusted fixes as do not touch one another.
func (r *run) compatibleFixes(o *outcome, allowed func(text.Edit) bool) (fixes [][]text.Edit) {
	var taken []text.Edit
	clashes := func(edit text.Edit) bool {
		return !allowed(edit) || slices.ContainsFunc(taken, func(other text.Edit) bool {
			return other.File.Path == edit.File.Path && other.Start <= edit.End && edit.Start <= other.End
		})
	}
	for _, m := range o.mistakes {
		if len(m.Fixes) > 0 && (m.Fixes[0].Safe || r.Fix == FixUnsafe) && !slices.ContainsFunc(m.Fixes[0].Edits, clashes) {
			fixes, taken = append(fixes, m.Fixes[0].Edits), append(taken, m.Fixes[0].Edits...)
		}
	}
	return fixes
}

func (r *run) after(current *outcome, fixes [][]text.Edit) (*outcome, error) {
	edited, _ := current.snapshot.With(slices.Concat(fixes...)) // They do not overlap.
	return r.check(edited)
}

func (o *outcome) hasMistakeNotIn(earlier *outcome) bool {
	known := map[string]bool{}
	for _, m := range earlier.mistakes {
		known[m.Rule.String()+" "+m.Key.String()] = true
	}
	return slices.ContainsFunc(o.mistakes, func(m *mistake) bool { return m.Severity != lint.Info && !known[m.Rule.String()+" "+m.Key.String()] })
}
