// Package inspect checks one release: it merges the overrides, renders the
// chart, has failures blamed, runs the rules and tries their fixes.
package inspect

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/blame"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// An Inspector holds what releases share. It is safe for concurrent use.
type Inspector struct {
	Rules []lint.Rule
	// Load returns a release's chart. Its errors are worded for the user.
	Load     func(release.Chart) (*chart.Chart, error)
	Verdicts *render.Verdicts
	Snapshot *workspace.Snapshot
	// Budget is the time that experiments on one release may take.
	Budget time.Duration
}

// ErrUnreachable marks an error of Load for a chart that helmvet could never
// get by itself, so that the user is not at fault.
var ErrUnreachable = errors.New("the release went unchecked")

// A Report is the outcome for one release.
type Report struct {
	// Name is the release's name, or else its chart's.
	Name     string
	Problems []problem.Problem
	// Checked is false if the release could not be rendered at all.
	Checked bool
	Secrets *secret.Set
}

// An inspection is the state of the work on one release.
type inspection struct {
	*Inspector
	Report
	release  *release.Spec
	merged   *values.Merged
	renderer *render.Renderer
	analysis *blame.Analysis
}

// A Reload reads the release again, from text with edits. It returns nil if
// the release is no longer there.
type Reload func([]text.Edit) *release.Spec

// Inspect checks a release. Each problem keeps at most one fix, which held
// when it was tried. With a nil reload, none is tried or kept.
func (in *Inspector) Inspect(release *release.Spec, secrets *secret.Set, reload Reload) *Report {
	s := in.start(release, secrets)
	var diagnostics []diagnostic
	if s.analysis != nil {
		diagnostics = s.runRules(nil)
	}
	s.Problems = slices.Concat(release.Problems, withoutRepeats(slices.Concat(s.merged.Problems, s.Problems), release.Problems))
	for i, p := range s.Problems {
		s.Problems[i].Fixes = s.tryTextFixes(p, reload)
	}
	for _, d := range diagnostics {
		p := s.problemOf(d)
		s.addFix(&p, d, reload)
		s.Problems = append(s.Problems, p)
	}
	for _, t := range s.merged.Secrets {
		s.Secrets.AddText(t)
	}
	if s.analysis != nil && s.analysis.OverBudget() {
		s.Problems = append(s.Problems, problem.Problem{
			Rule: rule.NotChecked, At: release.At, Help: "--timeout gives it more",
			Message: fmt.Sprintf("the time for experiments on %s ran out, so some of its mistakes and fixes may be missing", s.Name),
		})
	}
	return new(s.Report) // A copy, which keeps the renders from being kept.
}

// withoutRepeats drops the notes on stand-ins that their source has explained.
func withoutRepeats(problems, explanations []problem.Problem) []problem.Problem {
	return slices.DeleteFunc(problems, func(p problem.Problem) bool {
		return p.Rule == rule.NotChecked && p.Severity == lint.Info &&
			slices.ContainsFunc(explanations, func(explanation problem.Problem) bool { return explanation.At.Span == p.At.Span })
	})
}

// start takes a release as far as blame. The analysis stays nil if there is
// nothing to render.
func (in *Inspector) start(release *release.Spec, secrets *secret.Set) *inspection {
	s := &inspection{Inspector: in, release: release, merged: values.Merge(release.Layers)}
	s.Name, s.Secrets = release.Title(), &secret.Set{Outer: secrets}
	for _, layer := range release.Layers {
		s.Secrets.AddEmbedded(layer.Text.String())
	}
	if release.Unchecked {
		return s
	}
	loaded, err := in.Load(release.Chart)
	if err != nil {
		s.Problems = append(s.Problems, s.unavailable(err))
		return s
	}
	if release.Name == "" {
		s.Name = loaded.Name()
	}
	if len(s.merged.Values) > 0 {
		go loaded.Usage() // The rules will ask for it, and it need not wait for the render.
	}
	options, ok := s.options(loaded)
	if !ok {
		return s
	}
	s.renderer = render.New(loaded, options, in.Verdicts)
	s.analysis, s.Checked = blame.Analyze(s.renderer, s.merged, in.Budget), true
	s.markSecrets()
	s.sayWhatWentUnchecked()
	return s
}
