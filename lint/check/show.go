package check

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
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
	// YAML can be given to Helm, unless it is Masked. A comment gives the origin of each value.
	YAML string `json:"-"`
	// Masked says that a secret was masked. YAML then starts with lines that say so, and that Helm refuses.
	Masked bool `json:"masked,omitempty"`
	// JSON holds the same values.
	JSON json.RawMessage `json:"values"`
	// Origins holds an entry for each value that has no others inside.
	Origins []Origin `json:"origins"`
	// Failure is set in place of all that if some of the values cannot be read.
	Failure *Result `json:"-"`
	// Notes say what is not known of the values.
	Notes []lint.Finding `json:"-"`
}

// An Origin says where a value was written.
type Origin = present.Origin

// Values returns the overrides of the one release that the options lead to.
// With defaults, they are laid over those of the chart.
func (s *Session) Values(ctx context.Context, options Options, defaults bool) (*Values, error) {
	shown := &Values{}
	var err error
	shown.Failure, shown.Notes, err = s.show(ctx, options,
		func(inspection *inspect.Inspection, presenter present.Presenter) bool {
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
			document := presenter.Values(inspection.Merged, beneath)
			shown.Release, shown.YAML, shown.JSON = presenter.Text(inspection.Report.Name), document.YAML, document.JSON
			if shown.Masked = document.Masked; shown.Masked {
				shown.YAML = maskedValues + shown.YAML
			}
			shown.Origins = document.Origins
			return true
		})
	return shown, err
}

// A Rendering is the output of one release, with its secrets masked.
type Rendering struct {
	Release string `json:"release"`
	// Text is what helm template prints, and Manifests are its documents.
	Text      string     `json:"-"`
	Manifests []Manifest `json:"manifests"`
	// Masked says that a secret was masked. Text then starts with a comment that says
	// so, and each object with a mask has a label that Kubernetes refuses.
	Masked bool `json:"masked,omitempty"`
	// Failure is set in place of all that if the release does not render.
	Failure *Result `json:"-"`
	// Notes say what is not known of the values.
	Notes []lint.Finding `json:"-"`
}

// A Manifest is one rendered document.
type Manifest = helm.Manifest

// Render renders the one release that the options lead to.
func (s *Session) Render(ctx context.Context, options Options) (*Rendering, error) {
	shown := &Rendering{}
	var err error
	shown.Failure, shown.Notes, err = s.show(ctx, options,
		func(inspection *inspect.Inspection, presenter present.Presenter) bool {
			evaluation := inspection.Evaluation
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
			shown.Release, shown.Text, shown.Manifests = presenter.Text(inspection.Report.Name), helm.Print(masked), masked
			if shown.Masked = !slices.Equal(masked, manifests); shown.Masked {
				shown.Text = maskedManifests + shown.Text
			}
			return true
		})
	return shown, err
}

// show has the one release that the options lead to presented. If its text has
// an error, or fill reports false, it returns the result of checking it.
func (s *Session) show(
	ctx context.Context, options Options, fill func(*inspect.Inspection, present.Presenter) bool,
) (failure *Result, notes []lint.Finding, err error) {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	o, found, err := r.pick()
	if err != nil {
		return nil, nil, err
	}
	isShown := false
	// If the task is abandoned, the check below says so.
	_ = r.tasks.Do(found.Task, func() {
		inspection := r.inspector.Explain(r.request(found))
		presenter := present.Presenter{Secrets: inspection.Report.Secrets, Snapshot: r.snapshot}
		for _, p := range inspection.Report.Problems {
			if p.Severity, p.Fixes = r.inspector.Severity(p), nil; p.Rule == rule.NotChecked {
				notes = append(notes, presenter.Finding(p))
			}
		}
		isError := func(p problem.Problem) bool { return r.inspector.Severity(p) == lint.Error }
		isBroken := slices.ContainsFunc(slices.Concat(found.Problems, inspection.Merged.Problems), isError)
		isShown = !found.Unchecked && !isBroken && fill(inspection, presenter)
	})
	if isShown {
		return nil, notes, nil
	}
	o.Selection.Releases = []*fleet.Release{found}
	if err := r.checkSelected(o); err != nil {
		return nil, nil, err
	}
	return o.result(), nil, nil
}
