// Package blame finds the override behind each failure, by experiment.
//
// Helm stops at its first error and describes it in terms of rendered text, so
// its message cannot name a culprit. Instead, the lab finds the fewest overrides
// that still fail (narrow.go). Each is tried in other shapes, to tell the culprit
// from the switch that exposed it (judge.go). Then the culprit is neutralised, so
// that the next mistake can show.
package blame

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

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
	// Lab has every failure neutralised in its Base, as far as possible.
	*experiment.Lab
	Verdicts []*Verdict
	// Given is what the user gave, with stand-ins for unknown values, and real its render.
	Given experiment.Setting
	real  *render.Result

	merged *values.Merged
	// neutralised holds the paths at which Base differs from Given.
	neutralised []lint.Path
	// removed holds the overrides among those that were taken away, and putBack
	// those that have been given another value since.
	removed []*lint.Override
	putBack map[*lint.Override]bool
}

// Analyze traces all failures of a release that is Renderable. Its verdicts
// point into merged, which has the lab's overrides. Once the budget
// is used up, failures are reported as they are.
func Analyze(lab *experiment.Lab, merged *values.Merged) *Analysis {
	a := &Analysis{Lab: lab, Given: lab.Base, real: lab.Output, merged: merged, putBack: map[*lint.Override]bool{}}
	// An override gets one verdict, which should be the gravest.
	byGravity := func(f, g *render.Failure) int { return mildness(f) - mildness(g) }
	for {
		before := a.steps()
		for _, f := range slices.SortedStableFunc(slices.Values(a.Output.Failures), byGravity) {
			if !a.Tolerated[f.Identity()] {
				a.handle(f, a.steps() > before)
			}
		}
		if a.steps() == before {
			a.traceDefects()
			return a
		}
		a.Rebase()
	}
}

// Deployed returns the user's setting and its render if Helm takes it, and else Base and Output.
func (a *Analysis) Deployed() (experiment.Setting, *render.Result) {
	if a.real.FailsBy(lint.Parsing) {
		return a.Base, a.Output
	}
	return a.Given, a.real
}

// RehearseFor rehearses changes that are to end the failures of some verdicts, which are
// none for a mistake that deploys. Every other failure stays neutralised.
func (a *Analysis) RehearseFor(verdicts []*Verdict, changes []lint.Change) *experiment.Rehearsal {
	mistaken := a.Base
	var scope *render.Scope
	for _, v := range verdicts {
		if scope = cmp.Or(scope, &v.scope); v.Culprit != nil {
			mistaken = mistaken.Restoring(v.Culprit)
		}
	}
	return a.Rehearse(mistaken, changes, scope)
}

// RenderInstead returns the render of such a rehearsal, or nil. The budget applies.
func (a *Analysis) RenderInstead(verdicts []*Verdict, changes []lint.Change) *render.Result {
	if !a.Count() {
		return nil
	}
	if r := a.RehearseFor(verdicts, changes); r != nil {
		return r.After
	}
	return nil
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
func (a *Analysis) steps() int { return len(a.neutralised) + len(a.Blank) }

// handle traces one failure. It is stale if something was neutralised since
// the render that had it.
func (a *Analysis) handle(f *render.Failure, stale bool) {
	t := &trial{Analysis: a, failure: f, frames: a.framesOf(f)}
	t.findScope()
	if !a.OverBudget() && (!t.reproduces(stale) || t.undoesSideEffect()) {
		return
	}
	if t.adaptsToCluster() {
		a.Tolerated[f.Identity()] = true
		return
	}
	var v *Verdict
	if !a.OverBudget() {
		v = t.judge()
	}
	if a.OverBudget() {
		t.giveUp() // An experiment that was cut short proves nothing.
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

// framesOf returns a failure's frames, and for a refusal also the innermost
// one, which Helm leaves out.
func (a *Analysis) framesOf(f *render.Failure) []helm.Frame {
	if !f.Refused || len(f.Engine.Frames) == 0 {
		return f.Engine.Frames
	}
	if site := a.Renderer.Chart.Templates.Refusing(f.Engine.Frames[0].File, f.Cause); site.File != nil {
		return append(slices.Clip(f.Engine.Frames), helm.Frame{File: site.File.Path, Line: site.Line})
	}
	return f.Engine.Frames
}

func (a *Analysis) siteOf(frame helm.Frame) templates.Site {
	return templates.Site{File: a.Renderer.Chart.Templates.File(frame.File), Line: frame.Line}
}

// repeats reports whether two verdicts are the same fault of the chart, seen
// through two templates.
func (v *Verdict) repeats(other *Verdict) bool {
	isCharts := func(v *Verdict) bool { return v.Culprit == nil && v.Missing == nil && v.Template != nil }
	if !isCharts(v) || !isCharts(other) {
		return false
	}
	isSameLine := v.Template.File == other.Template.File && v.Template.Line == other.Template.Line
	return v.Stage == other.Stage && isSameLine && (v.Template.Line > 0 || v.Cause == other.Cause)
}
