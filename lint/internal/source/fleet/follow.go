package fleet

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/source/printed"
)

// Limits on the releases that other releases print.
const (
	maxDepth   = 8
	maxPrinted = 20_000
)

// A follower finds the releases that others print, as an app of apps does.
type follower struct {
	*Fleet
	checkout func() *manifest.Checkout
	flux     flux.Printed
	// mentions holds, by folder, whether a chart may print a release.
	mentions once.Map[string, bool, error]
	seen     map[descendant]bool
	count    int
	// skimmed holds the printed units that are not tied to their parents' values yet.
	skimmed map[*Unit]printedUnit
	// tied holds, by parent, the same units with ties.
	tied once.Map[*Release, *printout, error]
}

// A descendant is a release among those that one root leads to. Two roots may
// well give the same values from different files.
type descendant struct {
	root   *Release
	digest release.Digest
	files  string
}

func descendantOf(r *Release) descendant {
	return descendant{r.root(), r.Digest(), strings.Join(r.Files, "\n")}
}

func newFollower(f *Fleet) *follower {
	w := &follower{Fleet: f, seen: map[descendant]bool{}, skimmed: map[*Unit]printedUnit{}}
	w.checkout = sync.OnceValue(func() *manifest.Checkout { return manifest.Open(f.search.Repository(f.Snapshot)) })
	return w
}

// follow returns the units that the releases of some units print, those that
// these print, and so on.
func (f *Fleet) follow(units []*Unit) (all []*Unit) {
	for depth := 1; len(units) > 0 && f.search.Evaluator != nil; depth++ {
		units = f.follower.round(releasesOf(units), depth)
		all = append(all, units...)
	}
	return all
}

func releasesOf(units []*Unit) (releases []*Release) {
	for _, u := range units {
		releases = append(releases, u.Releases...)
	}
	return releases
}

func (w *follower) round(parents []*Release, depth int) (children []*Unit) {
	reads, places := make([][]source.Unit, len(parents)), make([][]printedUnit, len(parents))
	w.search.Tasks.Each(len(parents), func(i int) {
		if w.mayPrint(parents[i]) {
			reads[i], places[i] = w.skim(parents[i])
		}
	})
	for i, parent := range parents {
		if len(reads[i]) == 0 {
			continue
		}
		w.seen[descendantOf(parent)] = true
		units := w.read(printedReleases, reads[i], parent)
		for j := range min(len(units), len(places[i])) {
			w.skimmed[units[j]] = places[i][j]
		}
		units = slices.DeleteFunc(units, w.isRepeat)
		if w.count += len(units); len(units) > 0 && (depth > maxDepth || w.count > maxPrinted) {
			units = w.read(printedReleases,
				cutShort(parent, fmt.Sprintf("helmvet follows %d of them, %d deep", maxPrinted, maxDepth)), parent)
		}
		children = append(children, units...)
	}
	return children
}

// skim returns the units that a parent prints, and where each lies in its output.
func (w *follower) skim(parent *Release) (units []source.Unit, places []printedUnit) {
	err := w.search.Tasks.Do(w.taskOf(parent), func() {
		p := w.printoutOf(parent, printed.Skim)
		var documents []*manifest.Value
		for _, part := range p.first.Parts {
			documents = append(documents, part()...)
		}
		checkout := w.checkout().For(documents)
		for part := range p.first.Parts {
			for i, unit := range p.unitsOf(part, checkout) {
				units, places = append(units, unit), append(places, printedUnit{checkout, part, i})
			}
		}
	})
	if err != nil {
		return cutShort(parent, fmt.Sprintf("finding them %v", err)), nil
	}
	return units, places
}

func (w *follower) taskOf(parent *Release) task.Task {
	return task.Task{
		Name:  parent.Task.Name + " follow",
		Label: "finding the releases that " + w.Shown(parent, parent.Title()) + " prints",
	}
}

// printedReleases names them for the label of a task.
const printedReleases = "the releases that a chart prints"

// cutShort stands for the children of a parent that a limit keeps from being read.
func cutShort(parent *Release, why string) []source.Unit {
	p := problem.OverLimit(parent.At, "the releases that this one prints went unchecked: %s", why)
	return []source.Unit{func(*workspace.Snapshot) source.Found {
		return source.Found{Files: parent.Reads, Problems: []problem.Problem{*p}}
	}}
}

func (r *Release) root() (root *Release) {
	for member := range r.Lineage() {
		root = member
	}
	return root
}

// isRepeat reports whether a unit holds only releases that its root has led to
// before, as when a parent prints itself.
func (w *follower) isRepeat(u *Unit) bool {
	isRepeat := len(u.Problems) == 0 && (len(u.Releases) > 0 || len(u.Manifests) == 0)
	for _, r := range u.Releases {
		key := descendantOf(r)
		isRepeat, w.seen[key] = isRepeat && w.seen[key], true
	}
	return isRepeat
}

func (w *follower) chartMayPrint(folder string) bool {
	mentions, _ := w.mentions.Get(folder, func() (bool, error) { return printed.ChartMentions(w.Snapshot, folder), nil })
	return mentions
}

func (w *follower) mayPrint(r *Release) bool {
	inValues := func(layer values.Layer) bool { return printed.Mentions(layer.Text.String()) }
	return !r.Unchecked && (slices.ContainsFunc(r.Layers, inValues) || slices.ContainsFunc(r.chartPaths, w.chartMayPrint))
}
