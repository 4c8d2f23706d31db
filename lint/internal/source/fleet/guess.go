package fleet

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/bare"
)

// A family is a guess, and the units that it prints at any depth.
type family struct {
	guess       *Unit
	descendants []*Unit
	isDropped   bool
}

// guess returns the units that try the charts and values files which no release
// so far uses. If a guessed app of apps deploys one of them, that release
// replaces the guess.
func (f *Fleet) guess(repository *source.Repository) (units []*Unit) {
	used := map[string]bool{}
	for _, r := range f.Releases {
		for _, path := range f.uses(r) {
			used[path] = true
		}
	}
	guesses := f.read("charts", bare.Guess(repository, used), nil)
	families := map[*Unit]*family{}
	for _, u := range guesses {
		families[u] = &family{guess: u}
	}
	usedBy := map[string][]*family{}
	for _, u := range f.follow(guesses) {
		own := families[u.Parent.root().Unit]
		own.descendants = append(own.descendants, u)
		for _, r := range u.Releases {
			for _, path := range f.uses(r) {
				usedBy[path] = append(usedBy[path], own)
			}
		}
	}
	for _, u := range guesses {
		own := families[u]
		if own.giveWay(f, usedBy); !own.isDropped {
			units = append(append(units, u), own.descendants...)
		}
	}
	return units
}

// uses returns the own paths of a release's values files and of its chart.
func (f *Fleet) uses(r *Release) (paths []string) {
	// A chart that only stands in for a published one is still checked by itself.
	own := cmp.Or(r.Chart.Path, f.search.Config.Of(r.Spec).LocalCopy(r.Chart))
	for _, path := range append(slices.Clip(r.Files), own) {
		if path != "" {
			paths = append(paths, f.Snapshot.OwnPath(path))
		}
	}
	return paths
}

// giveWay drops a guess that another family deploys. If another family uses only
// the chart, it keeps the guess and marks its children as guessed.
func (own *family) giveWay(f *Fleet, usedBy map[string][]*family) {
	isOther := func(other *family) bool { return other != own && !other.isDropped }
	for _, r := range own.guess.Releases {
		paths := f.uses(r)
		subject, chart := paths[0], paths[len(paths)-1]
		own.isDropped = slices.ContainsFunc(usedBy[subject], isOther)
		isStranger := func(other *family) bool {
			return isOther(other) && other.guess.Releases[0].Chart.Path != r.Chart.Path
		}
		if !slices.ContainsFunc(usedBy[chart], isStranger) {
			continue
		}
		for _, u := range own.descendants {
			u.isGuessed = true
			for _, child := range u.Releases {
				child.Guessed = true
			}
		}
	}
}
