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
	"strings"
	"time"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// maxRounds bounds the failures that can hide one behind the other.
const maxRounds = 200

// A Verdict is a failure with its blame.
type Verdict struct {
	lint.Failure
	// Template is nil when no template is concerned. Its lines are not masked.
	Template *lint.TemplateLine
	HelmSays string
	// InSecret says that the failure lies in a Secret's manifest.
	InSecret bool
	// AsksCluster says that the failing template consults the cluster, which
	// is empty here.
	AsksCluster bool
	// Untraced says that the budget ran out before the cause was found.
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
	// Probes counts the renders made to trace failures.
	Probes int

	renderer *render.Renderer
	merged   *values.Merged
	deadline time.Time

	// original is what the user gave, with stand-ins for unknown values.
	original, current setting
	// neutralised holds the paths at which current differs from original.
	neutralised []lint.Path
	// tolerated holds the signatures of the failures that cannot be neutralised.
	tolerated map[string]bool
	blank     []string

	unsteady map[string]bool
}

// Analyze renders a release and traces all its failures. Once the budget of
// time is used up, failures are reported as they are.
func Analyze(renderer *render.Renderer, merged *values.Merged, budget time.Duration) *Analysis {
	a := &Analysis{renderer: renderer, merged: merged, tolerated: map[string]bool{}, deadline: time.Now().Add(budget)}
	a.original = a.standIns(setting{root: merged.Root})
	a.current = a.original
	for range maxRounds {
		a.Output = renderer.Update(a.Output, a.current.values(), render.Scope{Blank: a.blank})
		before := len(a.neutralised) + len(a.blank)
		for _, f := range a.Output.Failures {
			if !a.tolerated[f.Signature] {
				a.handle(f, len(a.neutralised)+len(a.blank) > before)
			}
		}
		if len(a.neutralised)+len(a.blank) == before {
			break
		}
	}
	return a
}

// handle traces one failure. It is stale if something was neutralised since
// the render that had it.
func (a *Analysis) handle(f *render.Failure, stale bool) {
	t := &trial{Analysis: a, failure: f, scope: a.scopeOf(f), frames: a.framesOf(f)}
	if !a.OverBudget() && !t.reproduces(stale) {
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
		a.tolerated[f.Signature] = true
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

// OverBudget reports whether the time for experiments is used up.
func (a *Analysis) OverBudget() bool { return time.Now().After(a.deadline) }

// scopeOf returns the least that has to be rendered to see a failure again.
func (a *Analysis) scopeOf(f *render.Failure) render.Scope {
	if f.Stage == lint.Schema {
		return render.Scope{SchemaOnly: true}
	}
	return render.Scope{TemplatesOnly: true, Only: a.renderer.Chart.Templates.Needs(f.Template), Blank: a.blank}
}

// framesOf returns a failure's frames, and for a refusal also the innermost
// one, which Helm leaves out.
func (a *Analysis) framesOf(f *render.Failure) []render.Frame {
	if !f.Refused || len(f.Frames) == 0 {
		return f.Frames
	}
	if site := a.renderer.Chart.Templates.Refusing(f.Frames[0].File, f.Cause); site.File != nil {
		return append(slices.Clip(f.Frames), render.Frame{File: site.File.Path, Line: site.Line})
	}
	return f.Frames
}

// repeats reports whether two verdicts are the same fault of the chart, seen
// through two templates.
func (v *Verdict) repeats(other *Verdict) bool {
	return v.Culprit == nil && other.Culprit == nil && v.Missing == nil && other.Missing == nil &&
		v.Stage == other.Stage && v.Template != nil && other.Template != nil &&
		v.Template.File == other.Template.File && v.Template.Line == other.Template.Line &&
		(v.Template.Line > 0 || v.Cause == other.Cause)
}

// A trial is the investigation of one failure.
type trial struct {
	*Analysis
	failure *render.Failure
	scope   render.Scope
	frames  []render.Frame

	// candidates are overrides that together are known to fail.
	candidates []*lint.Override
	// suspects are the fewest overrides that still fail, likeliest culprit
	// first. least is the setting with only those, and evidence its render.
	suspects []*lint.Override
	least    setting
	evidence *render.Result
	// cure is the value, at the culprit or the missing path, that ends the
	// failure, and cured the render with it. Both are nil if none was found.
	cure  any
	cured *render.Result
}

func (t *trial) probe(s setting) *render.Result {
	if t.Probes++; t.OverBudget() {
		return &render.Result{}
	}
	return t.renderer.Render(s.values(), t.scope)
}

// reproduces reports whether the failure shows again, and widens the scope if
// it must: templates can change the values for one another.
func (t *trial) reproduces(stale bool) bool {
	// The likeliest override often shows it alone, and at less cost.
	t.candidates = t.current.units(t.current.root)
	if t.rank(t.candidates); len(t.candidates) > 1 && !t.failure.Absent && namedAfter(t.candidates[0], t.failure.Fault.Field) != nil {
		if t.evidence = t.probe(t.current.only(t.candidates[:1])); t.evidence.Find(t.failure) != nil {
			t.candidates = t.candidates[:1]
			return true
		}
	}
	if t.evidence = t.probe(t.current); t.evidence.Find(t.failure) != nil {
		return true
	}
	if stale {
		return false // If it is still there, the next round has it.
	}
	t.scope.Only = nil
	if t.evidence = t.probe(t.current); t.evidence.Find(t.failure) == nil {
		// Its wording is random. It is a failure all the same.
		v := t.verdict()
		v.Untraced = true
		t.Verdicts = append(t.Verdicts, v)
		t.tolerated[t.failure.Signature] = true
		return false
	}
	return true
}

// verdict starts the verdict with what the failure itself tells.
func (t *trial) verdict() *Verdict {
	f := t.failure
	v := &Verdict{HelmSays: f.HelmSays, failure: f, scope: t.scope, Failure: lint.Failure{
		Stage: f.Stage, Cause: f.Cause, Refused: f.Refused, InTpl: f.InTpl,
		Field: f.Fault.Field, Want: f.Fault.Want, Choices: f.Fault.Known,
	}}
	if f.Template != "" {
		v.Template = &lint.TemplateLine{File: f.Template}
	}
	if f.Document != nil {
		v.Kind, v.InSecret = f.Document.Kind(), f.Document.IsSecret()
	}
	return v
}

// isUsers reports whether a verdict is about the user's release, and not about
// something that helmvet put in or took out.
func (t *trial) isUsers(v *Verdict) bool {
	switch {
	case strings.Contains(v.Cause, suppliedWord), t.dependsOnUnknown(v):
		return false
	case v.Culprit != nil:
		return !slices.ContainsFunc(t.neutralised, func(path lint.Path) bool {
			return v.Culprit.Path.Within(path) || t.failure.Absent && path.Within(v.Culprit.Path)
		})
	case v.Missing != nil:
		return !slices.ContainsFunc(t.neutralised, func(path lint.Path) bool { return v.Missing.Within(path) || path.Within(v.Missing) })
	}
	if v.Refused && slices.ContainsFunc(t.neutralised, func(path lint.Path) bool { return names(v.Cause, path.Last().Key) }) {
		return false
	}
	return len(t.neutralised) == 0 || t.probe(t.original).Find(t.failure) != nil
}

// neutralise gets a failure out of the way.
func (t *trial) neutralise(v *Verdict) {
	switch o := v.Culprit; {
	case o != nil:
		// A default stands in best, but a field of a list item has none.
		inList := slices.ContainsFunc(o.Path, func(step lint.Step) bool { return step.IsIndex })
		if t.cure != nil && inList && !t.current.altered[o].replaced {
			t.current = t.current.with(o, t.cure)
		} else {
			t.current = t.current.without(o)
		}
		t.neutralised = append(t.neutralised, o.Path)
	case v.Missing != nil && t.cure != nil:
		t.current = t.current.supplying(v.Missing, t.cure)
		t.neutralised = append(t.neutralised, v.Missing)
	default:
		t.tolerated[t.failure.Signature] = true
		if v.Stage == lint.Rendering && t.failure.Template != "" && !slices.Contains(t.blank, t.failure.Template) {
			t.blank = append(slices.Clip(t.blank), t.failure.Template)
		}
	}
}
