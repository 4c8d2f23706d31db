package experiment

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// Effect returns what changes do to the output.
func (l *Lab) Effect(changes ...lint.Change) lint.Effect {
	base, before := l.Base, l.Output
	if thinned, isSmaller := l.thin(base, changes); isSmaller {
		if result := l.Run(thinned); result != nil {
			base, before = thinned, result
		}
	}
	after := l.Run(base.Changed(changes...))
	if after == nil {
		return lint.Effect{}
	}
	effect := lint.Effect{Renders: true}
	for _, d := range l.Compare(before, after) {
		change := lint.FieldChange{Object: d.Object().String(), Field: d.Field, Before: d.Before, After: d.After}
		effect.Fields = append(effect.Fields, change)
	}
	return effect
}

// Idle returns those of some overrides that can have any value with no change in
// the output. It changes them all at once, and tries halves only if that has an effect.
func (l *Lab) Idle(overrides []*lint.Override) []*lint.Override {
	changes := make([]lint.Change, len(overrides))
	for i, o := range overrides {
		changes[i] = lint.Change{Override: o, Value: values.Varied(o.Value)}
	}
	if len(overrides) == 0 || l.Effect(changes...).None() {
		return overrides
	}
	if len(overrides) == 1 {
		return nil
	}
	half := len(overrides) / 2
	return slices.Concat(l.Idle(overrides[:half]), l.Idle(overrides[half:]))
}
