package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A trial is one reading of the files with a batch of fixes applied.
type trial struct {
	*Verifier
	// batch holds the candidates by the key of their fix.
	batch map[string]*candidate
	edits []text.Edit
	// name tells the trial's tasks from those of the others.
	name string
	// only is the candidate of a batch of one, whose doing every change has to be. Else it is nil.
	only *candidate
	// naming guards its neededBy.
	naming sync.Mutex
}

// try gives each candidate of a batch its outcome.
func (v *Verifier) try(batch []*candidate) {
	v.trials++
	t := &trial{Verifier: v, batch: map[string]*candidate{}, name: fmt.Sprint("trial ", v.trials)}
	files := map[string]bool{}
	for _, c := range batch {
		t.batch[keyOf(c.fix())], c.outcome = c, outcome{}
		for _, edit := range c.fix().Edits {
			t.edits, files[edit.File.Path] = append(t.edits, edit), true
		}
	}
	if len(batch) == 1 {
		t.only = batch[0]
	}
	edited, ok := v.Fleet.Snapshot.With(t.edits)
	if !ok {
		t.markUnclear(slices.Collect(maps.Keys(files))) // The edits of one fix overlap.
		return
	}

	units := slices.DeleteFunc(slices.Clone(v.Fleet.Units), func(u *fleet.Unit) bool {
		return !slices.ContainsFunc(u.Reads, func(file string) bool { return files[file] })
	})
	byUnit := make([][]*comparison, len(units))
	v.Tasks.Each(len(units), func(i int) {
		t.do(units[i].Task, units[i].Reads, func() { byUnit[i] = t.reread(units[i], edited) })
	})
	all := slices.Concat(byUnit...)
	v.Tasks.Each(len(all), func(i int) { all[i].run() })
}

// do runs a task for something that reads some files. If the task breaks a
// limit, the fixes in those files are in doubt.
func (t *trial) do(original task.Task, files []string, work func()) {
	if t.Tasks.Do(t.taskFor(original), work) != nil {
		t.markUnclear(files)
	}
}

func (t *trial) taskFor(original task.Task) task.Task {
	return task.Task{Name: original.Name + " " + t.name, Label: "trying fixes"}
}

// reread reads a unit with the fixes, and judges those for its own problems.
func (t *trial) reread(u *fleet.Unit, edited *workspace.Snapshot) (comparisons []*comparison) {
	found := t.Fleet.Reread(u, edited)
	t.budget.Add(-int64(len(found.Releases)))
	own := t.ownedBy(u.Problems)
	// A file that did not parse hid its releases, and its other mistakes.
	isRepaired := slices.ContainsFunc(own, func(o owned) bool { return o.problem.Rule.IsSyntax() })
	hasOtherReleases := len(found.Releases) != len(u.Releases) && !isRepaired
	left := slices.DeleteFunc(slices.Clone(found.Problems), func(p problem.Problem) bool {
		return isRepaired && !p.Rule.IsSyntax()
	})
	if len(left) > len(u.Problems)-len(own) || hasOtherReleases {
		t.markUnclear(u.Reads)
		return nil
	}
	for _, o := range own {
		o.candidate.cured.Store(true)
	}

	byID := map[release.ID]*release.Spec{}
	for _, spec := range found.Releases {
		byID[spec.ID] = spec
	}
	for i, r := range u.Releases[:min(len(u.Releases), len(found.Releases))] {
		// A fix to a command can change even the name.
		comparisons = append(comparisons, &comparison{trial: t, before: r, after: cmp.Or(byID[r.ID], found.Releases[i])})
	}
	return comparisons
}

// An owned fix is one of the batch as a release or a unit has proposed it itself.
type owned struct {
	candidate *candidate
	problem   problem.Problem
	problem.Fix
}

func (t *trial) ownedBy(problems []problem.Problem) (own []owned) {
	for _, p := range problems {
		for _, fix := range p.Fixes {
			if c := t.batch[keyOf(fix)]; c != nil {
				own = append(own, owned{c, p, fix})
				break
			}
		}
	}
	return own
}

// markUnclear says that some fix in some files does harm, or may.
func (t *trial) markUnclear(files []string) {
	if t.only != nil {
		t.only.rejected.Store(true)
		return
	}
	for _, c := range t.batch {
		if slices.ContainsFunc(c.fix().Edits, func(edit text.Edit) bool { return slices.Contains(files, edit.File.Path) }) {
			c.unclear.Store(true)
		}
	}
}
