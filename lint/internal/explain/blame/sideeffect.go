package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// maxPutBack is the number of removed overrides that a later failure is tried against.
const maxPutBack = 8

// undoesSideEffect reports whether helmvet has caused the failure itself, by
// taking away a culprit that the chart cannot do without. If so, it puts a
// harmless value in that place, or else tolerates the failure.
func (t *trial) undoesSideEffect() bool {
	if len(t.removed) == 0 || t.showsIn(t.real) {
		return false
	}
	given := t.realInScope()
	if t.showsIn(given) {
		return false
	}
	isHidden := t.hides(given)
	if isHidden && !t.failure.Absent {
		return false
	}
	for _, o := range slices.Backward(t.removed[max(len(t.removed)-maxPutBack, 0):]) {
		if !t.Base.IsRemoved(o) || t.putBack[o] {
			continue
		}
		for _, value := range t.standInsFor(o) {
			if result := t.probe(t.Base.With(o, value)); result.Find(t.failure) == nil && t.isPast(result) {
				t.Base, t.neutralised, t.putBack[o] = t.Base.With(o, value), append(t.neutralised, o.Path), true
				return true
			}
		}
	}
	if !isHidden {
		t.neutralise(t.verdict())
	}
	return !isHidden
}

// realInScope renders the user's own values with the templates of the trial.
func (t *trial) realInScope() *render.Result {
	if t.real.Files != nil || t.scope.SchemaOnly {
		return t.real
	}
	return t.probe(t.Given)
}

// hides reports whether a render stops too early to tell if it has the failure.
func (t *trial) hides(result *render.Result) bool {
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		return f.Document == nil || f.Template == t.failure.Template && f.Stage <= min(t.failure.Stage, lint.Decoding)
	})
}

// isPast reports whether a render gets at least as far as the failure.
func (t *trial) isPast(result *render.Result) bool {
	if !t.hides(result) {
		return true
	}
	next := result.Failures[0]
	lacksLaterValue := next.Absent && t.comesAfter(next, absence{})
	return t.failure.Stage == lint.Rendering && (next.Stage > lint.Rendering || lacksLaterValue)
}

// standInsFor returns harmless values for the place of an override.
func (t *trial) standInsFor(o *lint.Override) []any {
	if usual := t.defaultShape(o.Path); usual != lint.Null {
		return samples(usual)
	}
	return slices.Concat(samples(lint.String), samples(lint.Number), samples(lint.Map), samples(lint.List))
}
