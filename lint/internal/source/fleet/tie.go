package fleet

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/printed"
)

// Tie gives the printed releases that pass a test their places in their parents' values and
// templates, and so the units with problems. It must be called before anything is said of those.
func (f *Fleet) Tie(isWanted func(*Release) bool) {
	w := f.follower
	isSkimmed := func(u *Unit) bool { return w.skimmed[u].checkout != nil }
	wanted := map[*Unit]bool{}
	for _, u := range f.Units {
		if isSkimmed(u) && (len(u.Problems) > 0 || slices.ContainsFunc(u.Releases, isWanted)) {
			wanted[u] = true
			for member := range u.Parent.Lineage() {
				wanted[member.Unit] = true
			}
		}
	}
	// A parent has to be tied to its own parent first.
	for {
		ready := slices.DeleteFunc(slices.Clone(f.Units), func(u *Unit) bool {
			return !wanted[u] || !isSkimmed(u) || isSkimmed(u.Parent.Unit)
		})
		if len(ready) == 0 {
			return
		}
		found := make([]*source.Found, len(ready))
		f.search.Tasks.Each(len(ready), func(i int) { found[i] = w.readTied(ready[i]) })
		for i, u := range ready {
			if delete(w.skimmed, u); found[i] != nil {
				f.refill(u, *found[i])
			}
		}
	}
}

// readTied has a unit read with ties from now on, and returns what it holds. That is nil if it stays as it is.
func (w *follower) readTied(u *Unit) (found *source.Found) {
	at, t := w.skimmed[u], w.taskOf(u.Parent)
	t.Name += " tie"
	// Past a limit, findings stay at the parent.
	_ = w.search.Tasks.Do(t, func() {
		p, _ := w.tied.Get(u.Parent, func() (*printout, error) { return w.printoutOf(u.Parent, printed.Read), nil })
		if units := p.unitsOf(at.part, at.checkout); at.index < len(units) {
			u.read = units[at.index]
			found = new(w.Reread(u, w.Snapshot))
		}
	})
	return found
}

// refill gives a unit and its releases the places that another reading of the same text has.
func (f *Fleet) refill(u *Unit, found source.Found) {
	tied := &Unit{Task: u.Task, Parent: u.Parent}
	f.fill(tied, found)
	u.Problems, u.Secrets, u.Reads = tied.Problems, tied.Secrets, tied.Reads
	for i, r := range u.Releases[:min(len(u.Releases), len(tied.Releases))] {
		tied.Releases[i].Guessed = r.Guessed
		r.Spec, r.Reads = tied.Releases[i].Spec, tied.Releases[i].Reads
	}
}
