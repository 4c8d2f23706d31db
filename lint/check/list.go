package check

import (
	"context"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A Listing holds the releases that the arguments lead to.
type Listing struct {
	Releases []ListedRelease `json:"releases"`
	// Findings are about files that may hold more releases.
	Findings []lint.Finding `json:"-"`
}

// A ListedRelease describes one release. No field holds a secret.
type ListedRelease struct {
	Name string `json:"name"`
	// Environment is its place: a cluster, an environment, or what else tells it from its namesakes. It may be empty.
	Environment string `json:"environment,omitempty"`
	// Location is where it is declared. For a Guessed release, which nothing
	// deploys, that is its chart.
	Location lint.Location `json:"location"`
	Guessed  bool          `json:"guessed"`
	// Chart is a path, or a repository and a name. Version is that of the chart
	// if it is on this machine, and otherwise the one that is asked for.
	Chart   string `json:"chart"`
	Version string `json:"version"`
	// Files are those that its values come from, weakest first.
	Files []string `json:"files"`
	// Checked says that it can be rendered. If not, Reason says why.
	Checked bool   `json:"checked"`
	Reason  string `json:"reason"`
}

// List returns the releases that Run would check. It renders only those that
// may print others.
func (s *Session) List(ctx context.Context, options Options) (*Listing, error) {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	o, err := r.discover(r.snapshot)
	if err == nil {
		err = r.narrow(o)
	}
	if err != nil {
		return nil, err
	}
	listed := make([]ListedRelease, len(o.Selection.Releases))
	r.tasks.Each(len(listed), func(i int) { listed[i] = r.describe(o, o.Selection.Releases[i]) })
	o.Collect()
	return &Listing{Releases: listed, Findings: o.findingsWithoutFixes()}, ctx.Err()
}

func (r *run) describe(o *outcome, found *fleet.Release) ListedRelease {
	secrets := &secret.Set{Outer: found.Unit.Secrets}
	presenter := present.Presenter{Secrets: secrets, Snapshot: o.Snapshot}
	name, version, reason := found.Title(), found.Chart.Version, ""
	err := r.tasks.Do(found.Task, func() {
		evaluation := r.inspector.Prepare(found.Spec)
		if name = evaluation.Name; evaluation.Chart != nil {
			version = evaluation.Chart.Version()
		}
		if !evaluation.Renderable {
			evaluation.AddSecrets(secrets)
			reason = r.whyUnchecked(found, evaluation, presenter)
		}
	})
	if err != nil {
		reason = "loading it " + err.Error()
	}
	show := func(word string) string { return presenter.Text(o.Shown(found, word)) }
	unversioned := found.Chart
	unversioned.Version = ""
	listed := ListedRelease{
		Name: show(name), Environment: o.Shown(found, found.Place), Location: presenter.Location(found.At.Span),
		Guessed: found.Guessed, Chart: show(unversioned.String()), Version: show(version),
		Checked: reason == "", Reason: reason,
	}
	for _, layer := range found.Layers {
		for _, at := range placesOf(layer) {
			if at.File != nil && at.File.Path != workspace.CommandLine && !slices.Contains(listed.Files, at.File.Path) {
				listed.Files = append(listed.Files, at.File.Path)
			}
		}
	}
	return listed
}

// placesOf returns where a layer is written. A template may have put it together from several files.
func placesOf(layer values.Layer) (places []text.Place) {
	switch {
	case layer.IsUnknown():
		return nil
	case !layer.Reprinted:
		return []text.Place{layer.Text.Place()}
	}
	merged := values.Merge([]values.Layer{layer})
	for o := range merged.Root.All() {
		places = append(places, merged.Place(o))
	}
	return places
}

func (r *run) whyUnchecked(found *fleet.Release, evaluation *evaluate.Evaluation, presenter present.Presenter) string {
	// A source gives its reason last, or leaves it to a problem of the whole unit.
	reasons := slices.Concat(found.Unit.Problems, found.Problems)
	if !found.Unchecked {
		reasons = evaluation.Problems
	}
	if len(reasons) == 0 {
		return "helmvet cannot tell what it deploys"
	}
	reason := reasons[len(reasons)-1]
	reason.Foreign, reason.Fixes = found.Foreign, nil
	return presenter.Finding(reason).Message
}
