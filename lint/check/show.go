package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// The lines at the top of masked output. Helm answers the alias with "unknown anchor 'secrets-are-masked' referenced".
const (
	maskedNotice    = "# Secrets are masked as " + secret.Mask + ", so this is not fit to deploy. "
	maskedValues    = maskedNotice + "The next line makes Helm refuse it.\n<<: *secrets-are-masked\n"
	maskedManifests = maskedNotice + "Kubernetes refuses each object with the label helmvet/masked.\n"
)

// Values are the merged values of one release, with its secrets masked.
type Values struct {
	Release string `json:"release"`
	// The YAML can be given to Helm, unless it is Masked. It then starts with lines that say so, and that Helm refuses.
	present.Document
	Aside `json:"-"`
}

// An Aside is what goes with values or manifests.
type Aside struct {
	// Failure is set in place of them if some values cannot be read, or a release does not render.
	Failure *Result
	// Notes say what is not known of the values.
	Notes []lint.Finding
}

// Values returns the overrides of the one release that the options lead to.
// With defaults, they are laid over those of the chart.
func (s *Session) Values(ctx context.Context, options Options, defaults bool) (*Values, error) {
	shown := &Values{}
	fill := func(_ *fleet.Release, inspection *inspect.Inspection, presenter present.Presenter) bool {
		var beneath map[string]any
		if defaults {
			if inspection.Evaluation.Chart == nil {
				return false
			}
			beneath = inspection.Evaluation.Chart.Defaults
		}
		inspection.Follow(func(path lint.Path) bool {
			_, isSet := path.In(inspection.Merged.Values)
			return isSet || defaults
		})
		shown.Release, shown.Document = presenter.Text(inspection.Report.Name), presenter.Values(inspection.Merged, beneath)
		if shown.Masked {
			shown.YAML = maskedValues + shown.YAML
		}
		return true
	}
	return shown, s.show(ctx, options, &shown.Aside, (*run).narrowToOne, fill)
}

// A Rendering is the output of one release, with its secrets masked.
type Rendering struct {
	Release string `json:"release"`
	Place   string `json:"environment,omitempty"`
	// Text is what helm template prints, and Manifests are its documents.
	Text      string     `json:"-"`
	Manifests []Manifest `json:"manifests"`
	// Masked says that a secret was masked. Text then starts with a comment that says
	// so, and each object with a mask has a label that Kubernetes refuses.
	Masked bool `json:"masked,omitempty"`
	Aside  `json:"-"`
}

// A Manifest is one rendered document.
type Manifest = helm.Manifest

// Render renders the one release that the options lead to.
func (s *Session) Render(ctx context.Context, options Options) (*Rendering, error) {
	shown := &Rendering{}
	return shown, s.show(ctx, options, &shown.Aside, (*run).narrowToOne, shown.fill)
}

// Renderings are those of the releases that render. The Failure is about the others.
type Renderings struct {
	Each []Rendering
	Aside
}

// RenderAll renders every release that the options lead to.
func (s *Session) RenderAll(ctx context.Context, options Options) (*Renderings, error) {
	shown := &Renderings{}
	var adding sync.Mutex
	fill := func(found *fleet.Release, inspection *inspect.Inspection, presenter present.Presenter) bool {
		var own Rendering
		if found.Foreign != "" || !own.fill(found, inspection, presenter) {
			return false
		}
		adding.Lock()
		defer adding.Unlock()
		shown.Each = append(shown.Each, own)
		return true
	}
	return shown, s.show(ctx, options, &shown.Aside, (*run).narrow, fill)
}

func (r *Rendering) fill(found *fleet.Release, inspection *inspect.Inspection, presenter present.Presenter) bool {
	evaluation, line := inspection.Evaluation, helmcli.OwnLine(presenter.Snapshot)
	if !evaluation.Renderable || evaluation.Output.FailsBy(lint.Parsing) {
		return false
	}
	files, err := evaluation.Renderer().Files(evaluation.Overrides)
	if err != nil {
		return false
	}
	manifests, err := evaluation.Chart.Manifests(files)
	if err != nil {
		return false
	}
	decoy := inspection.Decoy()
	outputs := present.Outputs{Shown: files, Steady: evaluation.Output.Files, Decoy: decoy.Output.Files}
	masked := present.Presenter{Secrets: decoy.Kept}.Manifests(manifests, outputs)
	all := slices.Concat(crdManifests(evaluation, includesCRDs(line)), masked)
	r.Release, r.Place = presenter.Text(inspection.Report.Name), presenter.Text(found.Place)
	r.Manifests, r.Text = all, helm.Print(all)
	if patterns := line.Flag(showOnly); patterns != nil {
		var unmatched []text.Text
		if r.Manifests, unmatched = only(all, patterns); unmatched != nil {
			return false
		}
		r.Text = ""
		for _, m := range r.Manifests {
			r.Text += strings.TrimSpace(helm.Print([]Manifest{m})) + "\n"
		}
	}
	isMasked := func(m Manifest) bool { return slices.Contains(masked, m) && !slices.Contains(manifests, m) }
	if r.Masked = slices.ContainsFunc(r.Manifests, isMasked); r.Masked {
		r.Text = maskedManifests + r.Text
	}
	return true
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

// narrowToOne is narrow for a command that is about just one release.
func (r *run) narrowToOne(o *outcome) error {
	if err := r.narrow(o); err != nil {
		return err
	}
	// The word shop@prod also fits shop@prod/eu.
	picked := o.Selection.Releases
	_, place, _ := strings.Cut(r.Release, "@")
	exact := slices.DeleteFunc(slices.Clone(picked), func(found *fleet.Release) bool { return found.Place != place })
	if r.Release != "" && len(exact) > 0 {
		picked = exact
	}
	switch {
	case len(picked) == 0:
		return r.noRelease()
	case len(picked) > 1:
		return fmt.Errorf("there are %d releases, which helmvet list shows; pick one, as in --release %s", len(picked), o.nameOf(picked[0]))
	case picked[0].Foreign != "":
		return withheld(picked[0])
	case !picked[0].Unchecked:
		o.Problems = nil // An error in another file does not keep this release from being shown.
	}
	o.Selection.Releases = picked
	return nil
}

// keepToCommandLine leaves out what the release of a command line prints, unless one of those is picked.
func (r *run) keepToCommandLine() {
	if r.search.CommandLine != nil && r.Release == "" {
		r.search.Evaluator = nil
	}
}

// show has the releases that are picked presented. Those whose text has an
// error, or for which fill reports false, are checked for the Failure.
func (s *Session) show(
	ctx context.Context, options Options, aside *Aside, pick func(*run, *outcome) error,
	fill func(*fleet.Release, *inspect.Inspection, present.Presenter) bool,
) error {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return err
	}
	r.keepToCommandLine()
	o, err := r.discover(r.snapshot)
	if err == nil {
		err = pick(r, o)
	}
	if err != nil {
		return err
	}
	isError := func(p problem.Problem) bool { return r.inspector.Severity(p) == lint.Error }
	failed, notes := slices.Clone(o.Selection.Releases), make([][]lint.Finding, len(o.Selection.Releases))
	r.tasks.Each(len(failed), func(i int) {
		found := failed[i]
		// If the task is abandoned, the check below says so.
		_ = r.tasks.Do(found.Task, func() {
			inspection := r.inspector.Explain(r.request(found))
			presenter := present.Presenter{Secrets: inspection.Report.Secrets, Snapshot: r.snapshot}
			isBroken := slices.ContainsFunc(slices.Concat(found.Problems, inspection.Merged.Problems), isError)
			if found.Unchecked || isBroken || !fill(found, inspection, presenter) {
				return
			}
			for _, p := range inspection.Report.Problems {
				if p.Severity, p.Fixes = r.inspector.Severity(p), nil; p.Rule == rule.NotChecked {
					notes[i] = append(notes[i], presenter.Finding(p))
				}
			}
			failed[i] = nil
		})
	})
	aside.Notes = slices.Concat(notes...)
	o.Selection.Releases = slices.DeleteFunc(failed, func(found *fleet.Release) bool { return found == nil })
	mayHideMore := slices.ContainsFunc(o.Problems, func(p *problem.Problem) bool { return isError(*p) })
	if len(o.Selection.Releases) == 0 && !mayHideMore {
		return nil
	}
	if err := r.checkSelected(o); err != nil {
		return err
	}
	aside.Failure = o.result()
	return nil
}
