// Package blame finds the override behind each failure, by experiment.
//
// Helm stops at its first error and describes it in terms of rendered text, so
// its message cannot name a culprit. Instead, overrides are taken away until
// the fewest that still fail remain (narrow.go), each of those is tried in
// other shapes to tell the culprit from the switch that exposed it (judge.go
// and the kinds of evidence that it lists), and the culprit is neutralised so that the next
// mistake can show.
package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A Budget limits the experiments on one release. It counts renders and not
// time, so that a slow machine finds what a fast one does.
type Budget struct {
	Renders int
	// Progress, if not nil, is called after every few renders.
	Progress func()
}

// rendersPerProgress is how many renders lie between two calls of Progress.
const rendersPerProgress = 20

// A Verdict is a failure with its blame.
type Verdict struct {
	lint.Failure
	// Template is nil when no template is concerned. Its lines are not masked.
	Template *lint.TemplateLine
	// HelmSays is empty for a failure that Helm does not get to with the user's values.
	HelmSays string
	// InSecret says that the failure lies in a Secret's manifest.
	InSecret bool
	// AsksCluster says that the failing template consults the cluster, which
	// is empty here.
	AsksCluster bool
	// Undefined, LostTop and NeedsHelm4 are those of the [helm.TemplateError].
	Undefined, LostTop, NeedsHelm4 bool
	// MayLackValue says that the failure is of a kind that comes of a value
	// which is not there, whoever is found at fault.
	MayLackValue bool
	// Untraced says that no experiment could find the cause.
	Untraced bool

	failure *render.Failure
	scope   render.Scope
}

// An Analysis is what the experiments on one release found. It is not safe
// for concurrent use.
type Analysis struct {
	Verdicts []*Verdict
	// Output is the render with every failure neutralised, as far as possible.
	Output *render.Result
	// Renders counts the renders of experiments.
	Renders int

	renderer *render.Renderer
	merged   *values.Merged
	budget   Budget

	// real is the render of what the user gave, and realAlone that of single templates.
	real      *render.Result
	realAlone map[string]*render.Result
	// original is what the user gave, with stand-ins for unknown values.
	original, current setting
	// neutralised holds the paths at which current differs from original.
	neutralised []lint.Path
	// removed holds the overrides among those that were taken away, and putBack
	// those that have been given another value since.
	removed []*lint.Override
	putBack map[*lint.Override]bool
	// tolerated holds the identities of the failures that cannot be neutralised.
	tolerated map[string]bool
	blank     []render.Blank

	// varying holds the IDs of the fields that differ between equal renders. It
	// is nil until that matters.
	varying   map[string]bool
	variation templates.Variation
}

// Analyze traces all failures of a release that is Renderable. Its verdicts
// point into merged, which is the evaluation's merge or a copy. Once the budget
// is used up, failures are reported as they are.
func Analyze(evaluation *evaluate.Evaluation, merged *values.Merged, budget Budget) *Analysis {
	a := &Analysis{
		Output: evaluation.Output, real: evaluation.Output, renderer: evaluation.Renderer(), merged: merged, budget: budget,
		tolerated: map[string]bool{}, realAlone: map[string]*render.Result{}, putBack: map[*lint.Override]bool{},
	}
	a.original = a.standIns(setting{root: merged.Root})
	a.current = a.original
	for {
		before := a.steps()
		// An override gets one verdict, which should be the gravest.
		for _, f := range slices.SortedStableFunc(slices.Values(a.Output.Failures), func(f, g *render.Failure) int { return mildness(f) - mildness(g) }) {
			if !a.tolerated[f.Identity()] {
				a.handle(f, a.steps() > before)
			}
		}
		if a.steps() == before {
			a.traceDefects()
			return a
		}
		a.count()
		a.Output = a.renderer.Update(a.Output, a.current.values(), render.Scope{Blank: a.blank})
	}
}

func mildness(f *render.Failure) int {
	switch {
	case f.Fault.IsRemark():
		return 2
	case f.Fault.Deploys:
		return 1
	}
	return 0
}

// steps counts what has been done to get failures out of the way.
func (a *Analysis) steps() int { return len(a.neutralised) + len(a.blank) }

// handle traces one failure. It is stale if something was neutralised since
// the render that had it.
func (a *Analysis) handle(f *render.Failure, stale bool) {
	t := &trial{Analysis: a, failure: f, frames: a.framesOf(f)}
	t.findScope()
	if !a.OverBudget() && (!t.reproduces(stale) || t.undoesSideEffect()) {
		return
	}
	if t.adaptsToCluster() {
		a.tolerated[f.Identity()] = true
		return
	}
	var v *Verdict
	if !a.OverBudget() {
		v = t.judge()
	}
	if a.OverBudget() {
		// An experiment that was cut short proves nothing.
		v = t.verdict()
		v.Untraced = true
		a.Verdicts = append(a.Verdicts, v)
		a.tolerated[f.Identity()] = true
		return
	}
	if t.isUsers(v) {
		t.locate(v)
		if !slices.ContainsFunc(a.Verdicts, v.repeats) {
			a.Verdicts = append(a.Verdicts, v)
		}
	}
	t.neutralise(v)
}

// OverBudget reports whether an experiment was left out for the budget's sake.
func (a *Analysis) OverBudget() bool { return a.Renders > a.budget.Renders }

// count counts a render, and reports whether the budget allows it.
func (a *Analysis) count() bool {
	if a.Renders++; a.Renders%rendersPerProgress == 0 && a.budget.Progress != nil {
		a.budget.Progress()
	}
	return !a.OverBudget()
}

// framesOf returns a failure's frames, and for a refusal also the innermost
// one, which Helm leaves out.
func (a *Analysis) framesOf(f *render.Failure) []helm.Frame {
	if !f.Refused || len(f.Engine.Frames) == 0 {
		return f.Engine.Frames
	}
	if site := a.renderer.Chart.Templates.Refusing(f.Engine.Frames[0].File, f.Cause); site.File != nil {
		return append(slices.Clip(f.Engine.Frames), helm.Frame{File: site.File.Path, Line: site.Line})
	}
	return f.Engine.Frames
}

// repeats reports whether two verdicts are the same fault of the chart, seen
// through two templates.
func (v *Verdict) repeats(other *Verdict) bool {
	return v.Culprit == nil && other.Culprit == nil && v.Missing == nil && other.Missing == nil &&
		v.Stage == other.Stage && v.Template != nil && other.Template != nil &&
		v.Template.File == other.Template.File && v.Template.Line == other.Template.Line &&
		(v.Template.Line > 0 || v.Cause == other.Cause)
}
