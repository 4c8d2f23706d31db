package blame

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/templates"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// Values returns the overrides with every failure neutralised.
func (a *Analysis) Values() map[string]any { return a.current.values() }

// Try compares Output with the render after changes.
func (a *Analysis) Try(changes ...lint.Change) lint.Effect {
	return a.compare(a.current.changed(changes...))
}

// TryAt is Try for a value at a path that need not be overridden.
func (a *Analysis) TryAt(path lint.Path, value any) lint.Effect {
	return a.compare(a.current.supplying(path, value))
}

func (a *Analysis) compare(s setting) lint.Effect {
	if a.Probes++; a.Output.Files == nil || a.OverBudget() {
		return lint.Effect{}
	}
	scope := render.Scope{TemplatesOnly: true, Blank: a.blank}
	result := a.renderer.Update(a.Output, s.values(), scope)
	if result.Files == nil || slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		return f.Stage == lint.Parsing && a.Output.Find(f) == nil
	}) {
		return lint.Effect{}
	}
	differences := render.Compare(a.Output, result)
	if len(differences) > 0 {
		a.findVarying(scope)
	}
	effect := lint.Effect{Renders: true}
	for _, difference := range differences {
		if !a.varying[difference.ID] {
			effect.Fields = append(effect.Fields, difference.FieldChange)
		}
	}
	return effect
}

// findVarying notes what differs between two equal renders, which says nothing
// about a change. The clock has to be read again after each trial.
func (a *Analysis) findVarying(scope render.Scope) {
	isFirst := a.varying == nil
	if isFirst {
		a.varying, a.variation = map[string]bool{}, a.renderer.Chart.Variation(a.merged.Values)
	}
	if a.variation == templates.ByClock || a.variation == templates.ByChance && isFirst {
		for _, difference := range render.Compare(a.Output, a.renderer.Render(a.Values(), scope)) {
			a.varying[difference.ID] = true
		}
	}
}

// MayCure is a quick test of whether changes end the failure of a verdict
// without causing another in the same template.
func (a *Analysis) MayCure(v *Verdict, changes []lint.Change) bool {
	s := a.current
	if v.Culprit != nil {
		s = s.alter(v.Culprit, alteration{})
	}
	t := &trial{Analysis: a, scope: v.scope}
	return !slices.ContainsFunc(t.probe(s.changed(changes...)).Failures, func(f *render.Failure) bool { return !a.tolerated[f.Signature] })
}

// Recheck renders the release after its text was edited to fix the overrides
// at some paths, while every other failure stays neutralised. It returns nil
// if anything fails that did not have to be tolerated before.
func (a *Analysis) Recheck(edited *values.Merged, fixed []lint.Path) *Analysis {
	again := &Analysis{renderer: a.renderer, merged: edited, tolerated: a.tolerated, blank: a.blank, deadline: a.deadline}
	again.current = again.standIns(setting{root: edited.Root})
	altered := map[*lint.Override]alteration{}
	maps.Copy(altered, again.current.altered)
	for o, alteration := range a.current.altered {
		isFixed := slices.ContainsFunc(fixed, func(path lint.Path) bool { return o.Path.Within(path) || o.Parent != nil && path.Within(o.Path) })
		alteration.supplied = slices.DeleteFunc(slices.Clone(alteration.supplied), func(s supply) bool {
			return values.Find(edited.Root, slices.Concat(o.Path, s.path)) != nil
		})
		if same := values.Find(edited.Root, o.Path); same != nil && !isFixed {
			altered[same] = alteration
		}
	}
	again.current.altered = altered
	again.Output = a.renderer.Update(a.Output, again.Values(), render.Scope{Blank: a.blank})
	if again.Output.Files == nil || slices.ContainsFunc(again.Output.Failures, func(f *render.Failure) bool { return !a.tolerated[f.Signature] }) {
		return nil
	}
	return again
}
