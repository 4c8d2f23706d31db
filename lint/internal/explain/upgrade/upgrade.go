// Package upgrade compares a release with what it was.
//
// Like blame, it goes by experiment. An override is retired if changing it
// changed the old output and does not change the new (retired.go), and its
// successor is the key that puts the value where it used to go (successor.go).
// The cause of a difference is what takes it away when it is put back (cause.go).
package upgrade

import (
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// A State is a release before or after a change. Its analysis has to be whole.
type State struct {
	Evaluation *evaluate.Evaluation
	Merged     *values.Merged
	Analysis   *blame.Analysis
	Usage      func(lint.Path) lint.Usage
}

// A Comparison is the work on two states of one release. It is not safe for concurrent use.
type Comparison struct {
	before, after *side
	// heirs holds the object that takes the place of each one which is gone, if any does.
	heirs func() map[render.ID]*object
	// withOldValues is what the new chart makes of the old values.
	withOldValues func() output
	// reversals holds what undoing the change of an override does, by its path.
	reversals map[string]reversal
}

// Compare starts a comparison. It renders only when it is asked something.
func Compare(before, after State) *Comparison {
	c := &Comparison{before: newSide(before), after: newSide(after), reversals: map[string]reversal{}}
	c.heirs = sync.OnceValue(c.findHeirs)
	c.withOldValues = sync.OnceValue(func() output { return c.after.render(c.before.values) })
	return c
}

// BothRender reports whether Helm takes both states just as the user gave them.
func (c *Comparison) BothRender() bool { return c.before.renders && c.after.renders }

func (c *Comparison) chartChanged() bool { return c.before.chart != c.after.chart }

// A side is a state and its output.
type side struct {
	State
	chart *chart.Chart
	// values are the user's if it renders with those, and else have each failure neutralised.
	renders bool
	values  map[string]any
	result  *render.Result
	output  output

	// known holds each object that any render has had, by its text.
	known map[string]*object
	// varying holds the fields that chance or the clock decides.
	varying func() map[render.ID][]lint.Path
}

func newSide(state State) *side {
	e := state.Evaluation
	s := &side{State: state, chart: e.Chart, renders: !e.Output.FailsBy(lint.Parsing), values: e.Overrides, result: e.Output, known: map[string]*object{}}
	if !s.renders {
		s.values, s.result = state.Analysis.Values(), state.Analysis.Output
	}
	s.output = s.outputOf(s.result.Documents)
	s.varying = sync.OnceValue(func() map[render.ID][]lint.Path {
		fields := map[render.ID][]lint.Path{}
		for _, d := range state.Analysis.Varying() {
			if d.Document != nil {
				id := state.Analysis.Renderer().ID(d.Document)
				fields[id] = append(fields[id], d.Field)
			}
		}
		return fields
	})
	return s
}

// render returns the output with other values, or nil if Helm fails with them.
func (s *side) render(overrides map[string]any) output {
	result := s.Analysis.RenderWith(overrides)
	if result == nil {
		return nil
	}
	return s.outputOf(result.Documents)
}
