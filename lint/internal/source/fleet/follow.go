package fleet

import (
	"cmp"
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
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/argocd"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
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
	// skimmed holds the units of each parent whose children are not tied to its values yet.
	skimmed map[*Release][]*Unit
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
	w := &follower{Fleet: f, seen: map[descendant]bool{}, skimmed: map[*Release][]*Unit{}}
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
	reads := make([][]source.Unit, len(parents))
	w.search.Tasks.Each(len(parents), func(i int) {
		if w.mayPrint(parents[i]) {
			reads[i] = w.printedBy(parents[i], printed.Skim)
		}
	})
	for i, parent := range parents {
		if len(reads[i]) == 0 {
			continue
		}
		w.seen[descendantOf(parent)] = true
		all := w.read(printedReleases, reads[i], parent)
		units := slices.DeleteFunc(slices.Clone(all), w.isRepeat)
		if w.count += len(units); len(units) > 0 && (depth > maxDepth || w.count > maxPrinted) {
			units = w.read(printedReleases,
				cutShort(parent, fmt.Sprintf("helmvet follows %d of them, %d deep", maxPrinted, maxDepth)), parent)
		} else {
			w.skimmed[parent] = all
		}
		children = append(children, units...)
	}
	return children
}

// A reading is [printed.Skim] or [printed.Read].
type reading func(*evaluate.Evaluation, *workspace.Snapshot) *printed.Output

func (w *follower) printedBy(parent *Release, read reading) (units []source.Unit) {
	t := task.Task{
		Name:  parent.Task.Name + " follow",
		Label: "finding the releases that " + w.Shown(parent, parent.Title()) + " prints",
	}
	if err := w.search.Tasks.Do(t, func() { units = w.unitsOf(parent, read) }); err != nil {
		return cutShort(parent, fmt.Sprintf("finding them %v", err))
	}
	return units
}

// Tie gives the printed releases that pass a test their places in their parents' values and
// templates, and so the units with problems. It must be called before anything is said of those.
func (f *Fleet) Tie(isWanted func(*Release) bool) {
	w, wanted := f.follower, map[*Release]bool{}
	for _, u := range f.Units {
		if w.skimmed[u.Parent] != nil && (len(u.Problems) > 0 || slices.ContainsFunc(u.Releases, isWanted)) {
			for member := range u.Parent.Lineage() {
				wanted[member] = true
			}
		}
	}
	// A parent has to be tied to its own parent first.
	for {
		parents := slices.DeleteFunc(slices.Clone(f.Releases), func(r *Release) bool {
			return !wanted[r] || w.skimmed[r] == nil || w.skimmed[r.Unit.Parent] != nil
		})
		if len(parents) == 0 {
			return
		}
		reads := make([][]source.Unit, len(parents))
		f.search.Tasks.Each(len(parents), func(i int) { reads[i] = w.printedBy(parents[i], printed.Read) })
		for i, parent := range parents {
			for j, tied := range w.read(printedReleases, reads[i], parent) {
				if j < len(w.skimmed[parent]) {
					w.skimmed[parent][j].become(tied)
				}
			}
			delete(w.skimmed, parent)
		}
	}
}

// become gives a unit and its releases the places that another reading of the same text has.
func (u *Unit) become(tied *Unit) {
	u.read, u.Problems, u.Secrets, u.Reads = tied.read, tied.Problems, tied.Secrets, tied.Reads
	for i, r := range u.Releases[:min(len(u.Releases), len(tied.Releases))] {
		tied.Releases[i].Guessed = r.Guessed
		r.Spec, r.Reads = tied.Releases[i].Spec, tied.Releases[i].Reads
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

// A printout is what a parent prints in one snapshot.
type printout struct {
	*printed.Output
	objects *kustomize.Result
}

// unitsOf renders a parent, and returns the units among its objects. They
// render it again for a snapshot in which one of its files has changed.
func (w *follower) unitsOf(parent *Release, read reading) []source.Unit {
	evaluator, inputs := w.search.Evaluator, manifest.Inputs{}
	for _, name := range parent.Reads {
		_, _ = inputs.Read(w.Snapshot, name) // The parent reports a file that cannot be read.
	}
	render := func(spec *release.Spec) printout {
		output := read(evaluator.Peek(spec), evaluator.Snapshot)
		return printout{output, kustomize.Given(output.Documents, inputs)}
	}
	first := render(parent.Spec)
	if len(first.Documents) == 0 {
		return nil
	}
	parent.Printed = first.Output
	current := manifest.Memo(first, inputs.ChangedIn, func(edited *workspace.Snapshot) printout {
		specs := w.Reread(parent.Unit, edited).Releases
		if i := slices.IndexFunc(specs, func(spec *release.Spec) bool { return spec.ID == parent.ID }); i >= 0 {
			return render(specs[i])
		}
		return printout{&printed.Output{}, &kustomize.Result{}}
	})
	build := func(snapshot *workspace.Snapshot) *kustomize.Result { return current(snapshot).objects }

	checkout := w.checkout().For(first.Documents)
	units := slices.Concat(argocd.Units(checkout, build), w.flux.Units(checkout, build))
	for i, unit := range units {
		units[i] = func(snapshot *workspace.Snapshot) source.Found {
			return w.asChild(unit(snapshot), parent, current(snapshot).Output)
		}
	}
	return units
}

// clusterUnder returns the cluster of something that a parent prints. Two parents may use one name for two
// clusters, and a release that is written out never has to wait for one to be rendered.
func clusterUnder(parent *Release, cluster string) string {
	isParents := strings.HasPrefix(cluster, argocd.OwnCluster) || cluster == flux.PrintedCluster
	switch {
	case cluster == "":
		return ""
	case isParents && parent.IsPrinted:
		return parent.Cluster
	case isParents:
		return parent.Task.Name
	}
	return parent.root().Task.Name + " " + cluster
}

// asChild adds what a unit inherits from the parent that has printed it.
func (w *follower) asChild(found source.Found, parent *Release, output *printed.Output) source.Found {
	found.Files, found.Secrets = slices.Concat(found.Files, parent.Reads), slices.Concat(found.Secrets, output.Secrets)
	for i, m := range found.Manifests {
		found.Manifests[i].Cluster = clusterUnder(parent, m.Cluster)
	}
	for _, spec := range found.Releases {
		spec.Cluster = clusterUnder(parent, spec.Cluster)
		spec.IsPrinted, spec.IsAside = true, w.search.CommandLine != nil
		spec.Environment = cmp.Or(spec.Environment, parent.Environment)
		spec.Guessed = output.IsPartial || parent.Guessed && !parent.IsEnvironment
		if parent.Guessed && !parent.HasOverrides() {
			spec.ExcuseMissingFiles() // A default such as "environment: example" may be part of a name.
		}
		for i := range spec.Layers {
			spec.Layers[i].Reprinted = true
		}
		for i, p := range spec.Problems {
			if p.Key == nil {
				spec.Problems[i].Key = output.KeyAt(p.At.Span)
			}
		}
	}
	return found
}
