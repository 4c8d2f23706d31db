package blame

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// isUsers reports whether a verdict is about the user's release, and not about
// something that helmvet put in or took out.
func (t *trial) isUsers(v *Verdict) bool {
	switch {
	case strings.Contains(v.Cause, suppliedWord), t.dependsOnUnknown(v):
		return false
	case t.failure.Fault.IsRemark() && v.Culprit == nil:
		return false // The deploy goes through, and the user could do nothing about it.
	case v.Undefined && !t.failure.Engine.Unparsable &&
		slices.ContainsFunc(t.Blank, func(b render.Blank) bool { return b.Whole }):
		return false // The define may be in the file that does not parse.
	case v.Culprit != nil:
		return !slices.ContainsFunc(t.neutralised, func(path lint.Path) bool {
			return v.Culprit.Path.Within(path) || t.failure.Absent && path.Within(v.Culprit.Path)
		})
	case v.Missing != nil:
		return !slices.ContainsFunc(t.neutralised, func(path lint.Path) bool { return v.Missing.Meets(path) })
	}
	return len(t.neutralised) == 0 || t.probe(t.Given).Find(t.failure) != nil
}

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
		harmless := samples[t.defaultShape(o.Path)]
		if harmless == nil {
			harmless = slices.Concat(samples[lint.String], samples[lint.Number], samples[lint.Map], samples[lint.List])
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
	return t.failure.Stage == lint.Rendering && (next.Stage > lint.Rendering || next.Absent && !t.follows(next))
}

// follows reports whether the failure lies after another, which would only hide it.
func (t *trial) follows(other *render.Failure) bool {
	if len(other.Engine.Frames) == 0 || other.Template != t.failure.Template {
		return other.Refused || other.Stage < lint.Rendering
	}
	return slices.CompareFunc(t.frames, t.framesOf(other), func(a, b helm.Frame) int { return a.Line - b.Line }) > 0
}

// dependsOnUnknown reports whether a verdict might be another once the values
// that are unknown now are known.
func (t *trial) dependsOnUnknown(v *Verdict) bool {
	if o := v.Culprit; o != nil && o.Unknown {
		// Text with something unknown in it is still text.
		s, _ := o.Value.(string)
		return strings.HasPrefix(s, text.StandIn) || v.Need != lint.List && v.Need != lint.Map
	}
	mayLackValue := v.Culprit == nil || t.failure.Absent || t.failure.Refused || mayNeedAnother(v)
	if t.merged.Partial && mayLackValue {
		return true
	}
	if v.Code == lint.NotFound &&
		slices.ContainsFunc(v.Choices, func(name string) bool { return strings.Contains(name, text.StandIn) }) {
		return true
	}
	for o := range t.merged.Root.All() {
		if !o.Unknown || t.Base.IsRemoved(o) {
			continue
		}
		if v.Missing.Within(o.Path) {
			return true
		}
		if v.Culprit != nil && o.Path.Within(v.Culprit.Path) {
			continue
		}
		// A failure that hides this one shows only that the value is needed.
		other := t.probe(t.Base.With(o, otherChoice(t.Base, o)))
		if other.Find(t.failure) == nil && (v.Culprit == nil || !other.FailsBy(min(v.Stage, lint.Parsing))) {
			return true
		}
		// The default that stands in may be of another type than the chart's deployers give it.
		if v.Culprit == nil && v.Stage == lint.Rendering && t.probe(t.Base.With(o, o.Value)).Find(t.failure) == nil {
			return true
		}
	}
	return false
}

// mayNeedAnother reports whether the API might take the culprit beside some other
// value, as it does a mount beside its volume. A bad name or choice stays bad.
func mayNeedAnother(v *Verdict) bool {
	isOwnWording := v.Code == lint.BadValue && v.Cause != ""
	isAboutOthers := !v.Culprit.Shape().IsScalar() || v.Code == lint.NotFound || v.Code == lint.Conflict || isOwnWording
	return v.Stage == lint.Validation && isAboutOthers
}

// otherChoice returns a stand-in that templates would treat differently from the one in use.
func otherChoice(s experiment.Setting, o *lint.Override) any {
	switch current := s.ValueOf(o).(type) {
	case bool:
		return !current
	case float64:
		if current > 1 {
			return 1.0
		}
		return current + 2
	case string:
		if strings.Contains(current, text.StandIn) {
			return ""
		}
		return text.StandIn
	default:
		return values.Varied(current)
	}
}
