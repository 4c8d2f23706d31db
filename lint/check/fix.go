package check

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/fix"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// maxFixRounds bounds how often a fix may bring another mistake to light.
const maxFixRounds = 100

// wantsFix reports whether the findings of a rule are to be fixed.
// A default may be repeated on purpose, so that takes asking.
func (r *run) wantsFix(name rule.Name) bool {
	return slices.Contains(r.Only, name.String()) || r.Only == nil && name != rule.SameAsDefault
}

// fix applies fixes until none is left. Those to arguments come last and
// apart, since only the user can make them.
func (r *run) fix(first *outcome) (*Result, error) {
	inArguments := func(edit text.Edit) bool { return edit.File.Path == workspace.CommandLine }
	fixed, mended, err := r.applyFixes(first, func(edit text.Edit) bool { return !inArguments(edit) })
	if err != nil {
		return nil, err
	}
	withArguments, argumentFixes, err := r.applyFixes(fixed, inArguments)
	if err != nil {
		return nil, err
	}

	result := r.resultOf(fixed)
	for _, p := range mended {
		result.Mended = append(result.Mended, fixed.presenter().Finding(*p))
	}
	if len(argumentFixes) > 0 {
		result.Arguments = withArguments.presenter().Arguments(withArguments.Snapshot.Overlay()[workspace.CommandLine])
	}
	for _, path := range slices.Sorted(maps.Keys(fixed.Snapshot.Overlay())) {
		after := fixed.Snapshot.Overlay()[path]
		if before, err := first.Snapshot.Read(path); err == nil && before.Content != after.Content {
			result.Rewrites = append(result.Rewrites, Rewrite{
				File: path, Old: before.Bytes(), New: after.Bytes(), Diff: fixed.presenter().Diff(before, after),
			})
		}
	}
	return result, nil
}

// applyFixes applies the fixes whose edits are all allowed, round after round, and returns their problems.
func (r *run) applyFixes(current *outcome, allowed func(text.Edit) bool) (*outcome, []*problem.Problem, error) {
	var mended []*problem.Problem
	for range maxFixRounds {
		fixes := r.trustedFixes(current, allowed)
		if len(fixes) == 0 {
			break
		}
		next, err := r.checkAfter(current, fixes)
		// Fixes that were tried apart may still clash. One alone is known to hold.
		for err == nil && len(fixes) > 1 && (clash(fixes, current, next) || uncover(fixes, current, next)) {
			fixes = fixes[:len(fixes)/2]
			next, err = r.checkAfter(current, fixes)
		}
		if err != nil {
			return nil, nil, err
		}
		next.Secrets.Merge(current.Secrets)
		current, mended = next, append(mended, fixes...)
	}
	return current, mended, nil
}

// trustedFixes returns the problems whose fixes have the wanted level, as far as they do
// not touch one another. Repairs go first and apart, since they bring other mistakes to light.
func (r *run) trustedFixes(o *outcome, allowed func(text.Edit) bool) []*problem.Problem {
	var repairs, others []*problem.Problem
	var taken fix.Edits
	isForbidden := func(edit text.Edit) bool { return !allowed(edit) }
	for _, p := range o.Problems {
		for _, f := range p.Fixes {
			switch {
			case !r.wantsFix(p.Rule), !f.Safe && r.Fix != FixUnsafe, slices.ContainsFunc(f.Edits, isForbidden), !taken.Add(f):
			case f.IsRepair():
				repairs = append(repairs, p)
			default:
				others = append(others, p)
			}
		}
	}
	if len(repairs) > 0 {
		return repairs
	}
	return others
}

func (r *run) checkAfter(current *outcome, fixes []*problem.Problem) (*outcome, error) {
	var edits []text.Edit
	for _, p := range fixes {
		edits = append(edits, p.Fixes[0].Edits...)
	}
	edited, _ := current.Snapshot.With(edits) // They do not overlap.
	return r.check(edited)
}

// clash reports whether fixes have made an error or a warning that was not there.
func clash(fixes []*problem.Problem, before, after *outcome) bool {
	known := map[problem.Kind]bool{}
	for _, p := range before.Problems {
		known[p.Kind()] = true
	}
	return slices.ContainsFunc(after.Problems, func(p *problem.Problem) bool {
		cameToLight := fixes[0].Fixes[0].IsRepair() && !p.Rule.IsSyntax() || p.Rule == rule.SwitchedOff
		return p.Severity != lint.Info && !known[p.Kind()] && !cameToLight
	})
}

// uncover reports whether fixes that take overrides away leave other values in their
// place: that of an earlier layer, or the null of a map that they have emptied together.
func uncover(fixes []*problem.Problem, before, after *outcome) bool {
	var taken, given []lint.Path
	for _, p := range fixes {
		for _, change := range p.Fixes[0].Changes {
			if change.Removes || change.Override != nil && change.MoveTo != nil {
				taken = append(taken, change.Override.Path)
			}
			if !change.Removes {
				given = append(given, change.Path())
			}
		}
	}
	for i := 0; taken != nil && i < min(len(before.Releases), len(after.Releases)); i++ {
		old, now := values.Merge(before.Releases[i].Layers).Values, values.Merge(after.Releases[i].Layers).Values
		if slices.ContainsFunc(values.Differences(nil, old, now), func(path lint.Path) bool {
			_, isSet := path.In(now)
			return isSet && slices.ContainsFunc(taken, path.Meets) && !slices.ContainsFunc(given, path.Within)
		}) {
			return true
		}
	}
	return false
}
