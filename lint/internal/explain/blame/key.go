package blame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// probeKey is a key that no chart knows and that is valid wherever a name is. probePort is that for a number.
const probeKey, probePort = "helmvet-probe", 54321

// printedAsKey blames an override whose key is the field that the API refuses.
func (t *trial) printedAsKey(v *Verdict) bool {
	if t.failure.Stage < lint.Validation || t.failure.Absent {
		return false
	}
	manifest, field := t.refusedField()
	refused, _ := field.In(manifest)
	for _, suspect := range t.suspects {
		switch o := namedAfter(suspect, field); {
		case o == nil:
		case v.Stage == lint.UnknownField && !mentions(t.renamed(o, probeKey), probeKey):
			// The chart prints a key of its own that is spelt the same.
		case v.Stage == lint.Validation && v.Code != lint.BadKey && !isPartOf(t.given(o), refused):
			// Many values are called name, and the map image is not the field image.
		default:
			if v.Culprit = o; v.Stage == lint.Validation && v.Code == lint.BadValue {
				v.Culprit = t.onlyPartOf(o)
			}
			return true
		}
	}
	return false
}

// fallsOutOfList blames a map that the chart prints among the items of a list.
// Its keys then become fields of whatever holds the list.
func (t *trial) fallsOutOfList(v *Verdict) bool {
	if t.failure.Stage != lint.UnknownField {
		return false
	}
	for _, suspect := range t.suspects {
		entry := namedAfter(suspect, t.failure.Fault.Field)
		// A map with the name of the one that it is printed in is where it belongs.
		if entry == nil || len(entry.Path) < 2 || entry.Parent.Path.Last().IsIndex ||
			entry.Parent.Path.Last() == t.failure.Fault.Field.Parent().Last() {
			continue
		}
		result := t.instead(entry.Parent, []any{probeKey})
		if result.Prints("- "+probeKey) &&
			!slices.ContainsFunc(result.Failures, func(f *render.Failure) bool { return f.Template == t.failure.Template }) {
			v.Culprit, v.Need = entry.Parent, lint.List
			return true
		}
	}
	return false
}

// wrongKey blames a key of the user's choosing that the chart prints, as in
// name: pull-{{ $key }}, if a word or a number in its place ends the failure.
func (t *trial) wrongKey(v *Verdict) bool {
	if t.failure.Document == nil || t.failure.Absent {
		return false
	}
	for _, o := range t.suspects {
		for ; o.Parent != nil && t.defaultShape(o.Path) == lint.Null; o = o.Parent {
			if step := o.Path.Last(); step.IsIndex || slices.Contains(t.Renderer.Chart.Keys(o.Path.Parent()), step.Key) {
				continue
			}
			for _, key := range []string{probeKey, strconv.Itoa(probePort)} {
				if result := t.renamed(o, key); t.isBetter(result) && result.Prints(key) && !mentions(result, key) {
					v.Culprit, v.ByKey, t.cured = o, true, result
					return true
				}
			}
		}
	}
	return false
}

func (t *trial) renamed(o *lint.Override, key string) *render.Result {
	return t.probe(t.least.Changed(lint.Change{Override: o, MoveTo: o.Path.Parent().Key(key)}))
}

// mentions reports whether a render has a failure that is about a probing key.
func mentions(result *render.Result, key string) bool {
	return slices.ContainsFunc(result.Failures, func(f *render.Failure) bool {
		return strings.Contains(strings.ToLower(f.Signature), key)
	})
}
