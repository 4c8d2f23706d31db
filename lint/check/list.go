package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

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

// word returns the Options.Release that picks just this one.
func (l ListedRelease) word() string { return strings.TrimSuffix(l.Name+"@"+l.Environment, "@") }

// List returns the releases that Run would check. It renders only those that
// may print others.
func (s *Session) List(ctx context.Context, options Options) (*Listing, error) {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	o, err := r.discover(r.snapshot)
	if err != nil {
		return nil, err
	}
	listed, _, err := r.list(o)
	if err != nil {
		return nil, err
	}
	o.Collect()
	for _, p := range o.Problems {
		p.Fixes = nil // They are not tried.
	}
	return &Listing{Releases: listed, Findings: o.result().Findings}, nil
}

// narrow leaves in an outcome the releases that Options.Release picks.
func (r *run) narrow(o *outcome) error {
	isPicked := func(found *fleet.Release) bool { return !found.IsDefaults && found.IsNamed(r.Release) }
	isOther := func(found *fleet.Release) bool { return !isPicked(found) }
	o.Selection.Releases = slices.DeleteFunc(o.Selection.Releases, isOther)
	o.removed = slices.DeleteFunc(o.removed, isOther)
	isUnchanged := r.past != nil && slices.ContainsFunc(o.Releases, isPicked)
	if r.Release != "" && len(o.Selection.Releases)+len(o.removed) == 0 && !isUnchanged {
		return fmt.Errorf("there is no release %s; helmvet list shows them", r.Release)
	}
	return nil
}

// list describes the selected releases that Options.Release picks.
func (r *run) list(o *outcome) (listed []ListedRelease, picked []*fleet.Release, err error) {
	if err := r.narrow(o); err != nil {
		return nil, nil, err
	}
	picked, listed = o.Selection.Releases, make([]ListedRelease, len(o.Selection.Releases))
	r.tasks.Each(len(picked), func(i int) { listed[i] = r.describe(o, picked[i]) })
	return listed, picked, r.tasks.Context.Err()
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

// pick returns the one release that Values and Render are about.
func (r *run) pick() (*outcome, *fleet.Release, error) {
	r.keepToCommandLine()
	o, err := r.discover(r.snapshot)
	if err != nil {
		return nil, nil, err
	}
	listed, picked, err := r.list(o)
	if i := slices.IndexFunc(listed, func(l ListedRelease) bool { return l.word() == r.Release }); i >= 0 {
		picked = picked[i : i+1]
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(picked) == 0:
		return nil, nil, r.noRelease()
	case len(picked) > 1:
		return nil, nil, fmt.Errorf("there are %d releases; pick one with --release:%s", len(picked), choices(listed))
	case picked[0].Foreign != "":
		return nil, nil, withheld(picked[0])
	}
	return o, picked[0], nil
}

// keepToCommandLine leaves out what the release of a command line prints, unless one of those is picked.
func (r *run) keepToCommandLine() {
	if r.search.CommandLine != nil && r.Release == "" {
		r.search.Evaluator = nil
	}
}

// maxChoices is the number of releases that an error names.
const maxChoices = 20

// choices returns a line for each release, with the word that picks it.
func choices(listed []ListedRelease) string {
	var lines strings.Builder
	for _, l := range listed[:min(len(listed), maxChoices)] {
		files := slices.Compact(append([]string{l.Location.File}, l.Files...))
		fmt.Fprintf(&lines, "\n  %s (%s)", l.word(), strings.Join(files, ", "))
	}
	if len(listed) > maxChoices {
		lines.WriteString("\n  and more, which helmvet list shows")
	}
	return lines.String()
}
