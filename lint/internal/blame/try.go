package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/templates"
)

// Values returns the overrides with every failure neutralised.
func (a *Analysis) Values() map[string]any { return a.current.values() }

// Final returns what templates see with [Analysis.Values].
func (a *Analysis) Final() map[string]any {
	final, _ := a.renderer.Final(a.Values()) // An error is among the verdicts.
	return final
}

// Try compares the output with the render after changes.
func (a *Analysis) Try(changes ...lint.Change) lint.Effect {
	if thinned, isSmaller := a.thin(a.current, changes); isSmaller {
		if before := a.render(thinned); a.parses(before) {
			return a.effect(before, a.render(thinned.changed(changes...)))
		}
	}
	return a.effect(a.Output, a.render(a.current.changed(changes...)))
}

// TryAt is Try for a value at a path that need not be overridden.
func (a *Analysis) TryAt(path lint.Path, value any) lint.Effect {
	return a.effect(a.Output, a.render(a.current.supplying(path, value)))
}

// render runs the templates with other values than those of Output.
func (a *Analysis) render(s setting) *render.Result {
	if a.Output.Files == nil || !a.count() {
		return &render.Result{}
	}
	return a.renderer.Update(a.Output, s.values(), render.Scope{TemplatesOnly: true, Blank: a.blank})
}

// parses reports whether Helm takes an output as well as it takes Output.
func (a *Analysis) parses(result *render.Result) bool {
	return result.Files != nil && !slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		return f.Stage == lint.Parsing && a.Output.Find(f) == nil
	})
}

func (a *Analysis) effect(before, after *render.Result) lint.Effect {
	if !a.parses(after) {
		return lint.Effect{}
	}
	effect := lint.Effect{Renders: true}
	for _, difference := range a.Compare(before, after) {
		effect.Fields = append(effect.Fields, difference.FieldChange)
	}
	return effect
}

// Compare returns the fields that differ between two renders of the release,
// apart from those that chance or the clock decides.
func (a *Analysis) Compare(before, after *render.Result) []render.Difference {
	differences := render.Compare(before, after)
	if len(differences) > 0 {
		a.findVarying()
	}
	return slices.DeleteFunc(differences, func(d render.Difference) bool { return a.varying[d.ID] })
}

// findVarying notes what differs between two equal renders, which says nothing
// about a change. The clock has to be read again after each trial.
func (a *Analysis) findVarying() {
	isFirst := a.varying == nil
	if isFirst {
		a.varying, a.variation = map[string]bool{}, a.renderer.Chart.Variation(a.merged.Values)
	}
	if a.variation == templates.ByClock || a.variation == templates.ByChance && isFirst {
		for _, difference := range render.Compare(a.Output, a.renderer.Render(a.Values(), render.Scope{TemplatesOnly: true, Blank: a.blank})) {
			a.varying[difference.ID] = true
		}
	}
}

// A Rehearsal is a pair of renders around one fix, in which every other failure
// stays neutralised.
type Rehearsal struct {
	// After is the render with the fix.
	After *render.Result

	analysis      *Analysis
	before, after setting
}

// Rehearse renders the release with changes that are to end the failure of a
// verdict, which is nil for a mistake that deploys. It returns nil if anything
// fails that did not have to be tolerated before. The budget does not apply.
func (a *Analysis) Rehearse(v *Verdict, changes []lint.Change) *Rehearsal {
	whole := a.current
	if v != nil && v.Culprit != nil {
		whole = whole.alter(v.Culprit, alteration{})
	}
	s, _ := a.thin(whole, changes)
	r := &Rehearsal{analysis: a, before: s, after: s.changed(changes...)}
	// Most candidates already fail in the one template, which is quick to run.
	if v != nil && a.failsAnew(a.renderer.Render(r.after.values(), v.scope)) {
		return nil
	}
	r.After = a.renderer.Update(a.Output, r.after.values(), render.Scope{Blank: a.blank})
	if r.After.Files == nil || a.failsAnew(r.After) {
		return nil
	}
	return r
}

func (a *Analysis) failsAnew(result *render.Result) bool {
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool { return !a.tolerated[f.Signature] })
}

// maxCrashes bounds the templates that Outputs leaves out.
const maxCrashes = 8

// Outputs returns the renders without and with the fix. A template that does
// not run without it prints nothing in either, and then whole is false. Both
// are nil if there is nothing to compare.
func (r *Rehearsal) Outputs() (before, after *render.Result, whole bool) {
	a := r.analysis
	scope := render.Scope{TemplatesOnly: true, Blank: a.blank}
	if before = a.renderer.Update(a.Output, r.before.values(), scope); before.Files != nil {
		return before, r.After, true
	}
	for crashes := 0; before.Files == nil; crashes++ {
		template := before.Failures[0].Template
		if template == "" || crashes == maxCrashes {
			return nil, nil, false
		}
		scope.Blank = append(slices.Clip(scope.Blank), render.Blank{Template: template})
		before = a.renderer.Render(r.before.values(), scope)
	}
	if after = a.renderer.Render(r.after.values(), scope); after.Files == nil {
		return nil, nil, false
	}
	return before, after, false
}
