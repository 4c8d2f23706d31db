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
	edits Edits
	// name tells the trial's tasks from those of the others.
	name string

	mu sync.Mutex
	// cured holds the fixes that ended their problem somewhere, rejected those
	// that failed somewhere, and guessed those that changed more than they should.
	cured, rejected, guessed map[*candidate]bool
	// unclear holds the files of whatever changed without an explanation.
	unclear map[string]bool
}

// A pair is a release without and with the fixes.
type pair struct {
	before *fleet.Release
	after  *release.Spec
}

func (v *Verifier) try(batch []*candidate) *trial {
	v.trials++
	t := &trial{
		Verifier: v, batch: map[string]*candidate{}, name: fmt.Sprint("trial ", v.trials),
		cured: map[*candidate]bool{}, rejected: map[*candidate]bool{}, guessed: map[*candidate]bool{},
		unclear: map[string]bool{},
	}
	for _, c := range batch {
		t.batch[keyOf(c.fix())] = c
		t.edits.Add(c.fix())
	}
	edited, ok := v.Fleet.Snapshot.With(t.edits.All())
	if !ok {
		t.markUnclear(slices.Collect(maps.Keys(t.edits.byFile))) // The edits of one fix overlap.
		return t
	}

	units := t.units()
	pairs := make([][]pair, len(units))
	v.Tasks.Each(len(units), func(i int) {
		t.do(units[i].Task, units[i].Reads, func() { pairs[i] = t.reread(units[i], edited) })
	})
	all := slices.Concat(pairs...)
	v.Tasks.Each(len(all), func(i int) { t.compare(all[i]) })
	return t
}

// units returns those that read an edited file.
func (t *trial) units() (units []*fleet.Unit) {
	seen := map[*fleet.Unit]bool{}
	for file := range t.edits.byFile {
		for _, u := range t.readers[file] {
			if !seen[u] {
				seen[u], units = true, append(units, u)
			}
		}
	}
	return units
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
func (t *trial) reread(u *fleet.Unit, edited *workspace.Snapshot) []pair {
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
		t.note(t.cured, o.candidate)
	}

	byID := map[release.ID]*release.Spec{}
	for _, spec := range found.Releases {
		byID[spec.ID] = spec
	}
	var pairs []pair
	for i, r := range u.Releases[:min(len(u.Releases), len(found.Releases))] {
		// A fix to a command can change even the name.
		pairs = append(pairs, pair{r, cmp.Or(byID[r.ID], found.Releases[i])})
	}
	return pairs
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

func (t *trial) note(set map[*candidate]bool, c *candidate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	set[c] = true
}

// noteAll notes something that has to be the doing of a trial's only fix.
func (t *trial) noteAll(set map[*candidate]bool) {
	for _, c := range t.batch {
		t.note(set, c)
	}
}

// noteNeeded rejects a trial's only fix, since it takes away what a release uses or may use.
func (t *trial) noteNeeded(name string) {
	t.noteAll(t.rejected)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.batch {
		c.neededBy = min(cmp.Or(c.neededBy, name), name)
	}
}

// markUnclear says that some fix in some files does harm, or may.
func (t *trial) markUnclear(files []string) {
	if t.isAlone() {
		t.noteAll(t.rejected)
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, file := range files {
		t.unclear[file] = true
	}
}

func (t *trial) isAlone() bool { return len(t.batch) == 1 }

func (t *trial) isUnclear(c *candidate) bool {
	return slices.ContainsFunc(c.fix().Edits, func(edit text.Edit) bool { return t.unclear[edit.File.Path] })
}

func (t *trial) holds(c *candidate) bool { return t.cured[c] && !t.rejected[c] }

func (t *trial) isSafe(c *candidate) bool { return c.fix().Safe && !t.guessed[c] }
