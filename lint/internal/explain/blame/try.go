package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Values returns the overrides with every failure neutralised.
func (a *Analysis) Values() map[string]any { return a.current.values() }

// Final returns what templates see with [Analysis.Values].
func (a *Analysis) Final() map[string]any {
	final, _ := a.renderer.Final(a.Values()) // An error is among the verdicts.
	return final
}

// IsValid reports whether Helm and the API take every document in a template's output.
func (a *Analysis) IsValid(output string) bool { return a.renderer.IsValid(output) }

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

// Renderer returns the one that the experiments use.
func (a *Analysis) Renderer() *render.Renderer { return a.renderer }

// RenderWith runs the templates with other values than [Analysis.Values]. It
// returns nil if Helm fails with them.
func (a *Analysis) RenderWith(overrides map[string]any) *render.Result {
	if result := a.update(overrides); a.parses(result) {
		return result
	}
	return nil
}

// Varying returns the fields of Output that chance or the clock decides.
func (a *Analysis) Varying() []render.Difference {
	if a.renderer.Chart.Variation(a.merged.Values) == templates.Deterministic {
		return nil
	}
	return render.Compare(a.Output, a.renderer.Render(a.Values(), render.Scope{TemplatesOnly: true, Blank: a.blank}))
}

// IsWhole reports whether Output holds all that the user's values render.
func (a *Analysis) IsWhole() bool {
	return a.Output.Files != nil && len(a.blank) == 0 && !a.Output.FailsBy(lint.Parsing)
}

func (a *Analysis) render(s setting) *render.Result { return a.update(s.values()) }

// update runs the templates that other values than those of Output can affect.
func (a *Analysis) update(overrides map[string]any) *render.Result {
	if a.Output.Files == nil || !a.count() {
		return &render.Result{}
	}
	return a.renderer.Update(a.Output, overrides, render.Scope{TemplatesOnly: true, Blank: a.blank})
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
	return a.WithoutVarying(render.Compare(before, after))
}

// WithoutVarying drops the differences that chance or the clock decides.
func (a *Analysis) WithoutVarying(differences []render.Difference) []render.Difference {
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
