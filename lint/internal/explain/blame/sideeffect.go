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
	given := t.real
	if given.Files == nil && !t.scope.SchemaOnly {
		given = t.probe(t.Given) // The templates of the trial may run where another does not.
	}
	isHidden := t.hides(given)
	if t.showsIn(given) || isHidden && !t.failure.Absent {
		return false
	}
	for _, o := range slices.Backward(t.removed[max(len(t.removed)-maxPutBack, 0):]) {
		if !t.Base.IsRemoved(o) || t.putBack[o] {
			continue
		}
		harmless := samples(t.defaultShape(o.Path))
		if harmless == nil {
			harmless = slices.Concat(samples(lint.String), samples(lint.Number), samples(lint.Map), samples(lint.List))
		}
		for _, value := range harmless {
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
