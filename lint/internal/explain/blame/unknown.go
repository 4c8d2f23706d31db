package blame

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
)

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
		return samples(lint.ShapeOf(current))[0]
	}
}
