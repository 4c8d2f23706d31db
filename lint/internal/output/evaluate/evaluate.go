// Package evaluate does with a release what its deployer would: it merges the
// overrides, loads the chart and renders it. It blames no one.
package evaluate

import (
	"errors"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// An Evaluator holds what releases share. It is safe for concurrent use.
type Evaluator struct {
	// Load returns a release's chart. Its errors are worded for the user.
	Load     func(release.Chart, helm.Generation) (*chart.Chart, error)
	Snapshot *workspace.Snapshot
	Readings *render.Readings
	Outputs  *Outputs
	Catalog  render.Catalog
}

// Outputs keeps the latest renders, which a fix or an editor soon asks for again.
type Outputs = once.Recent[outputKey, *render.Result]

type outputKey struct {
	chart  *chart.Chart
	digest release.Digest
	isPeek bool
	// These two decide which APIs the templates see.
	seesCluster bool
	tool        release.Tool
}

// ErrUnreachable marks an error of Load for a chart that helmvet could never
// get by itself, so that the user is not at fault.
var ErrUnreachable = errors.New("the release went unchecked")

// An Evaluation is what comes of a release. Nothing changes it, or anything
// that it points to, once it is returned.
type Evaluation struct {
	Spec *release.Spec
	// Name is the release's, or else its chart's.
	Name   string
	Merged *values.Merged
	// Chart is nil if it could not be loaded.
	Chart *chart.Chart
	// Renderable says that nothing keeps helmvet from running the templates.
	Renderable bool
	// Problems are those that take no experiment to see: in the text, in the
	// chart, and what goes unchecked.
	Problems []problem.Problem

	// Overrides are the merged values, with defaults in place of unknown ones.
	Overrides map[string]any
	// Output is the render with Overrides, failures included. It is nil unless
	// the release is Renderable.
	Output *render.Result

	options  render.Options
	readings *render.Readings
	// catalog is nil if custom resources go unchecked.
	catalog render.Catalog
}

// Evaluate evaluates a release.
func (ev *Evaluator) Evaluate(spec *release.Spec) *Evaluation { return ev.EvaluateFrom(spec, nil) }

// EvaluateFrom is Evaluate that takes from a similar render, unless that is nil,
// the templates which the difference in values cannot affect.
func (ev *Evaluator) EvaluateFrom(spec *release.Spec, similar *render.Result) *Evaluation {
	e := ev.Prepare(spec)
	if !e.Renderable {
		return e
	}
	if len(e.Overrides) > 0 {
		go e.Chart.Usage() // The rules will ask for it, and it need not wait for the render.
	}
	if similar != nil {
		e.Output = e.Renderer().Update(similar, e.Overrides, render.Scope{})
	} else {
		e.Output = ev.outputOf(e, false)
	}
	e.catalog = ev.Catalog
	e.Output = e.Renderer().WithCRDs(e.Output)
	e.add(e.unchecked()...)
	return e
}

// Render is Evaluate for a caller that wants only the manifests. It leaves
// custom resources unchecked, since their CRDs may take a search of the fleet.
func (ev *Evaluator) Render(spec *release.Spec) *Evaluation { return ev.render(spec, false) }

// Peek is Render for a caller that gives no verdict. It skips the schemas, and takes quicker functions.
func (ev *Evaluator) Peek(spec *release.Spec) *Evaluation { return ev.render(spec, true) }

func (ev *Evaluator) render(spec *release.Spec, isPeek bool) *Evaluation {
	e := ev.Prepare(spec)
	if e.Renderable {
		e.Output = ev.outputOf(e, isPeek)
	}
	return e
}

func (ev *Evaluator) outputOf(e *Evaluation, isPeek bool) *render.Result {
	key := outputKey{e.Chart, e.Spec.Digest(), isPeek, seesCluster(e.Spec), e.Spec.Deployer.Tool}
	output, _ := ev.Outputs.Get(key, func() (*render.Result, error) {
		return e.Renderer().Render(e.Overrides, render.Scope{TemplatesOnly: isPeek, IsQuick: isPeek, SkipsCause: isPeek}), nil
	})
	return output
}

// Prepare is Evaluate up to the render, so it leaves Output nil.
func (ev *Evaluator) Prepare(spec *release.Spec) *Evaluation {
	e := &Evaluation{Spec: spec, Name: spec.Title(), Merged: values.Merge(spec.Layers), readings: ev.Readings}
	e.Problems, e.Overrides = slices.Clone(spec.Problems), e.Merged.Values
	if spec.IsPrinted && spec.Guessed {
		// Its real parent may well print another name for a file, or a field that is empty here.
		for i := range e.Problems {
			if e.Problems[i].Rule.CanBeSilenced() {
				e.Problems[i].Severity = lint.Info
			}
		}
	}
	e.add(e.Merged.Problems...)
	if spec.Unchecked {
		return e
	}
	var err error
	if e.Chart, err = ev.Load(spec.Chart, spec.Helm()); err != nil {
		e.add(ev.unavailable(spec, err))
		return e
	}
	if spec.Name == "" {
		e.Name = e.Chart.Name()
	}
	for _, p := range slices.Concat(chart.OtherVersion(spec.Chart, e.Chart.Chart), e.Chart.Doubts, staleLock(e)) {
		p.At = spec.ChartPlace()
		e.add(p)
	}
	var refusal *problem.Problem
	if e.options, refusal = optionsOf(spec, e.Chart); refusal != nil {
		e.add(*refusal)
		return e
	}
	e.Renderable = true
	e.add(outdated(e)...)
	for o := range e.Merged.Root.All() {
		if usual, has := e.Chart.StandIn(o); has {
			e.Overrides = values.With(e.Overrides, o.Path, usual)
		}
	}
	return e
}

// Renderer returns a new renderer of a Renderable release, for other overrides.
func (e *Evaluation) Renderer() *render.Renderer {
	r := render.New(e.Chart, e.options, e.readings)
	if e.catalog != nil {
		r.UseCRDs(e.catalog, e.Output)
	}
	return r
}

// PassesWithHelm4 reports whether a release that is checked with Helm 3 would get past a failure with Helm 4.
func (ev *Evaluator) PassesWithHelm4(spec *release.Spec, failure lint.Failure) bool {
	other := *spec
	other.HelmVersion = ""
	other.UseHelm(helm.Version4)
	if quick := ev.Peek(&other); !quick.Renderable || quick.Output.FailsBy(lint.Parsing) {
		return false
	}
	e := ev.Evaluate(&other)
	return !e.Output.FailsBy(lint.Parsing) &&
		!slices.ContainsFunc(e.Output.Failures, func(f *render.Failure) bool {
			// An object that does not decode is not validated.
			return failure.Stage > lint.Parsing && f.Stage <= failure.Stage && f.Fault.Kind == failure.Kind
		})
}

// AddSecrets adds the secrets that show in the text of the overrides, and in the chart's address.
func (e *Evaluation) AddSecrets(secrets *secret.Set) {
	secrets.HideQuery(e.Spec.Chart.Repository)
	secrets.HideQuery(e.Spec.Chart.Name)
	for _, layer := range e.Spec.Layers {
		secrets.AddEmbedded(layer.Text.String())
	}
	for _, written := range e.Merged.Secrets {
		secrets.AddText(written)
	}
}

// add leaves out a note on a stand-in that its source has explained better.
func (e *Evaluation) add(problems ...problem.Problem) {
	for _, p := range problems {
		isNote := p.Rule == rule.NotChecked && p.Severity == lint.Info
		explains := func(other problem.Problem) bool { return other.At.Span == p.At.Span }
		if !isNote || !slices.ContainsFunc(e.Spec.Problems, explains) {
			e.Problems = append(e.Problems, p)
		}
	}
}
