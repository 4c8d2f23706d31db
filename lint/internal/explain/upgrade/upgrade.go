// Package upgrade compares a release with what it was.
//
// Like blame, it goes by experiment. An override is retired if changing it
// changed the old output and does not change the new (retired.go), and its
// successor is the key that puts the value where it used to go (successor.go).
// The cause of a difference is what takes it away when it is put back (cause.go, proof.go).
package upgrade

import (
	"cmp"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A State is a release before or after a change. Its analysis has to be whole.
type State struct {
	Evaluation *evaluate.Evaluation
	Merged     *values.Merged
	*blame.Analysis
	Usage func(lint.Path) lint.Usage
}

// A Comparison is the work on two states of one release. It is not safe for concurrent use.
type Comparison struct {
	before, after *side
	// heirs holds the object that takes the place of each one which is gone, if any does.
	heirs func() map[object.ID]*object.Object
	// withOldValues is what the new chart makes of the old values.
	withOldValues func() *render.Result
	// asUpgrade is the new output as a later revision has it.
	asUpgrade func() *object.Set
	// reversals holds what undoing each changed override does.
	reversals func() []*reversal
}

// Compare starts a comparison. It renders only when it is asked something.
func Compare(before, after State) *Comparison { return compare(newSide(before), newSide(after)) }

func compare(before, after *side) *Comparison {
	c := &Comparison{before: before, after: after}
	c.heirs, c.reversals = sync.OnceValue(c.findHeirs), sync.OnceValue(c.reverseOverrides)
	c.withOldValues = sync.OnceValue(func() *render.Result { return c.after.Run(c.before.setting) })
	c.asUpgrade = sync.OnceValue(func() *object.Set {
		return cmp.Or(c.after.Renderer.AsUpgrade(c.after.values), c.after.output)
	})
	return c
}

// IsFaithful reports whether both states render with the user's values, if only with those supplied that are missing.
func (c *Comparison) IsFaithful() bool {
	return !slices.ContainsFunc(slices.Concat(c.before.Verdicts, c.after.Verdicts), func(v *blame.Verdict) bool {
		return v.Stage <= lint.Parsing && v.Missing == nil
	})
}

func (c *Comparison) chartChanged() bool { return c.before.chart != c.after.chart }

// A side is a state and its output.
type side struct {
	State
	chart *chart.Chart
	// setting is the user's if it renders with that, and else has each failure neutralised.
	renders bool
	setting experiment.Setting
	// values are those of the setting, result is its render, and output what a deploy applies of that.
	values map[string]any
	result *render.Result
	output *object.Set
	// random holds the fields that chance or the clock decides.
	random func() object.Fields
	// crdFiles holds the CRDs that a first install takes from crds/.
	crdFiles []*kube.CRD
}

func newSide(state State) *side {
	e := state.Evaluation
	s := &side{State: state, chart: e.Chart, renders: !e.Output.FailsBy(lint.Parsing)}
	s.setting, s.result = state.Deployed()
	s.values, s.output, s.random = s.setting.Values(), s.result.Objects().Applied(), sync.OnceValue(state.Random)
	if instance, err := s.chart.Instance(s.values); err == nil && s.deployer().CRDs != release.SkipCRDs {
		s.crdFiles = s.chart.CRDs(instance)
	}
	return s
}

// with returns the comparison as it would be with another setting of the new release, or nil if Helm fails with that.
func (c *Comparison) with(setting experiment.Setting) *Comparison {
	after := *c.after
	if after.result = after.Run(setting); after.result == nil {
		return nil
	}
	after.setting, after.output = setting, after.result.Objects().Applied()
	return compare(c.before, &after)
}
