// Package fleet finds the releases in a snapshot, and reads them again after edits.
package fleet

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/printed"
)

// A Fleet is all that a search has found.
type Fleet struct {
	Snapshot *workspace.Snapshot
	Units    []*Unit
	Releases []*Release
	// Unread are the units that stand for one file or folder each, whose releases helmvet does not read.
	Unread []*Unit

	search *Search
	// chartPaths holds the results of chartPathsOf.
	chartPaths map[string][]string
	// holds has the results of chart.Holds, by folder and file.
	holds    once.Map[[2]string, bool, error]
	follower *follower
	// isPartial says that the search has stopped at what was enough.
	isPartial bool
	whole     func() *Fleet
}

func newFleet(search *Search, snapshot *workspace.Snapshot) *Fleet {
	f := &Fleet{Snapshot: snapshot, search: search, chartPaths: map[string][]string{}}
	f.follower, f.whole = newFollower(f), sync.OnceValue(f.findWhole)
	return f
}

// A Unit is a [source.Unit], and what it held when it was read.
type Unit struct {
	Task      task.Task
	Releases  []*Release
	Manifests []source.Manifests
	// Problems concern no one release.
	Problems []problem.Problem
	// Files are those that all its releases depend on, and Reads also those of
	// each release. Both hold a link's name beside the file's own.
	Files, Reads []string
	Secrets      *secret.Set
	// Foreign is one of Reads that must not be shown, or "".
	Foreign string
	// Parent is the release that prints it, or nil.
	Parent *Release

	read source.Unit
	// isGuessed says that its parent may never be deployed as helmvet has rendered it.
	isGuessed   bool
	uninstalled []*release.Spec
}

// A Release is a release in its unit.
type Release struct {
	*release.Spec
	Unit *Unit
	Task task.Task
	// Reads holds its files apart from the chart's. Foreign is one of them that
	// must not be shown, or "". Then nothing that may come from it is.
	Reads   []string
	Foreign string

	// Printed is what it deploys in turn. It is nil if that is nothing.
	Printed *printed.Output
	// Place tells it from every other release of its name. It may be empty.
	Place string

	// chartPaths are the folders and files that its chart is made of, its own first.
	chartPaths []string
	fleet      *Fleet
	// name is its own, or else its chart's.
	name       string
	showsPlace bool
}

// Lineage yields the release, its parent, and so on.
func (r *Release) Lineage() iter.Seq[*Release] {
	return func(yield func(*Release) bool) {
		for next := r; next != nil && yield(next); {
			next = next.Unit.Parent
		}
	}
}

// HasInChart reports whether a file of the repository is part of the release's chart.
func (r *Release) HasInChart(file string) bool {
	return slices.ContainsFunc(r.chartPaths, func(folder string) bool {
		if !workspace.Within(file, folder) {
			return false
		}
		holds, _ := r.fleet.holds.Get([2]string{folder, file}, func() (bool, error) {
			return chart.Holds(r.fleet.Snapshot, folder, file), nil
		})
		return holds
	})
}

// MayTakeValuesFrom reports whether a file is one of the release's own, or part
// of the chart of a parent.
func (r *Release) MayTakeValuesFrom(file string) bool {
	for member := range r.Unit.Parent.Lineage() {
		if member.HasInChart(file) {
			return true
		}
	}
	return slices.Contains(r.Reads, file)
}

// MayBeGiven reports whether the text at a place may be among the release's values.
func (r *Release) MayBeGiven(at text.Span) bool {
	mentions := func(layer values.Layer) bool {
		return strings.Contains(layer.Text.String(), strings.Trim(at.String(), `"'`))
	}
	// A parent may pass a file on to hundreds, so their text is asked first.
	return (!r.IsPrinted || slices.ContainsFunc(r.Layers, mentions)) && r.MayTakeValuesFrom(at.File.Path)
}

// Reads reports whether some unit reads a file, or has it in a chart, or whether it is excluded.
func (f *Fleet) Reads(file string) bool {
	return f.search.Config.Excludes(file, false) || slices.ContainsFunc(f.Units, func(u *Unit) bool {
		return slices.Contains(u.Reads, f.Snapshot.OwnPath(file)) ||
			slices.ContainsFunc(u.Releases, func(r *Release) bool { return r.HasInChart(file) })
	})
}

// Shown returns a word of the release, such as its name, or "…" if that may
// come from a foreign file.
func (f *Fleet) Shown(r *Release, word string) string {
	declaredIn := r.At.File
	if r.Foreign == "" ||
		declaredIn != nil && !f.Snapshot.IsForeign(declaredIn.Path) && strings.Contains(declaredIn.Content, word) {
		return word
	}
	return "…"
}

// Repository returns the one that the fleet was searched in.
func (f *Fleet) Repository() *source.Repository { return f.search.Repository(f.Snapshot) }

func (f *Fleet) add(units []*Unit) {
	for _, u := range units {
		f.Units, f.Releases = append(f.Units, u), append(f.Releases, u.Releases...)
	}
}

// fill gives a unit what it has found.
func (f *Fleet) fill(u *Unit, found source.Found) {
	u.Problems, u.Secrets, u.Files = found.Problems, secret.Of(found.Secrets), f.underAllNames(found.Files)
	u.uninstalled, u.Manifests = found.Uninstalled, found.Manifests
	if u.Parent != nil {
		u.Secrets.Merge(u.Parent.Unit.Secrets)
	}
	reads := slices.Clone(u.Files)
	for _, p := range u.Problems {
		reads = appendFile(reads, p.At)
	}
	for i, spec := range found.Releases {
		r := &Release{
			Spec: spec, Unit: u, Reads: f.underAllNames(slices.Concat(u.Files, filesOf(spec))),
			chartPaths: f.chartPathsOf(spec), fleet: f,
		}
		r.Foreign = f.foreignAmong(r.Reads)
		r.Task = task.Task{Name: fmt.Sprintf("%s release %d", u.Task.Name, i), Label: "checking " + f.Shown(r, spec.Title())}
		u.Releases, reads = append(u.Releases, r), append(reads, r.Reads...)
	}
	u.Reads = f.underAllNames(reads)
	u.Foreign = f.foreignAmong(u.Reads)
}

func filesOf(spec *release.Spec) []string {
	files := appendFile(slices.Clone(spec.Files), spec.At)
	for _, layer := range spec.Layers {
		files = appendFile(files, layer.Text.Place())
	}
	for _, p := range spec.Problems {
		files = appendFile(files, p.At)
	}
	return files
}

func appendFile(files []string, at text.Place) []string {
	if at.File == nil {
		return files
	}
	return append(files, at.File.Path)
}

// underAllNames returns files, and what those that are links lead to, sorted.
func (f *Fleet) underAllNames(files []string) []string {
	names := slices.Compact(slices.Sorted(slices.Values(files)))
	for _, file := range names {
		names = append(names, f.Snapshot.OwnPath(file))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *Fleet) foreignAmong(files []string) string {
	if i := slices.IndexFunc(files, f.Snapshot.IsForeign); i >= 0 {
		return files[i]
	}
	return ""
}
