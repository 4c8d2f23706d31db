package blame

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// probeKey is a key that no chart knows and that is valid everywhere.
const probeKey = "helmvet-probe"

// printedAsKey blames an override whose key is the field that the API refuses.
func (t *trial) printedAsKey(v *Verdict) bool {
	if t.failure.Stage < lint.Validation || t.failure.Absent {
		return false
	}
	// Of fields that exclude each other, the one at hand may be the chart's.
	seen := t.evidence.Find(t.failure)
	rivals := []*render.Failure{seen}
	for _, f := range t.evidence.Failures {
		if f.Stage == lint.Validation && f.Document == seen.Document &&
			slices.Equal(f.Fault.Field.Parent(), seen.Fault.Field.Parent()) {
			rivals = append(rivals, f)
		}
	}
	isAboutProbe := func(f *render.Failure) bool { return f.Fault.Field.Last().Key == probeKey }
	for _, f := range rivals {
		refused, _ := f.Fault.Field.In(f.Document.Manifest())
		for _, suspect := range t.suspects {
			o := namedAfter(suspect, f.Fault.Field)
			// Many values are called name, and the map image is not the field image.
			isAboutValue := f.Stage == lint.Validation && f.Fault.Code != lint.BadKey
			if o == nil || isAboutValue && !isPartOf(t.given(o), refused) {
				continue
			}
			// The chart may print a key of its own that is spelt the same.
			if f.Stage == lint.Validation || slices.ContainsFunc(t.renamed(o).Failures, isAboutProbe) {
				if v.Culprit = o; f.Stage == lint.Validation && f.Fault.Code == lint.BadValue {
					v.Culprit = t.onlyPartOf(o)
				}
				v.setFault(f.Fault)
				return true
			}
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

// keyInField blames a key of the user's choosing that the chart makes a part of
// the field which the API refuses, as in name: pull-{{ $key }}.
func (t *trial) keyInField(v *Verdict) bool {
	if t.failure.Stage != lint.Validation || t.failure.Absent {
		return false
	}
	_, field := t.refusedField()
	return t.curesKey(v, t.isUsersKey, func(result *render.Result) bool {
		return slices.ContainsFunc(result.Documents, func(d *render.Document) bool {
			if d.Template != t.failure.Template {
				return false
			}
			held, _ := field.In(d.Manifest())
			s, _ := held.(string)
			return strings.Contains(s, probeKey)
		})
	})
}

// isUsersKey reports whether an override has a key that the chart knows nothing of.
func (t *trial) isUsersKey(o *lint.Override) bool {
	step := o.Path.Last()
	return !step.IsIndex && t.defaultShape(o.Path) == lint.Null &&
		!slices.Contains(t.Renderer.Chart.Keys(o.Path.Parent()), step.Key)
}

// oddKey blames a key of the user's choosing that a template cannot print.
func (t *trial) oddKey(v *Verdict) bool {
	isOdd := func(o *lint.Override) bool { return !o.Path.Last().IsIndex && !isPlain(o.Path.Last().Key) }
	return t.failure.Document != nil && t.curesKey(v, isOdd, func(result *render.Result) bool {
		return strings.Contains(result.Files[t.failure.Template], probeKey)
	})
}

// curesKey blames a doubtful key with no default, if the probe key in its place ends the failure and shows.
func (t *trial) curesKey(v *Verdict, isDoubtful func(*lint.Override) bool, showsProbe func(*render.Result) bool) bool {
	for _, o := range t.suspects {
		for ; o.Parent != nil && t.defaultShape(o.Path) == lint.Null; o = o.Parent {
			if !isDoubtful(o) {
				continue
			}
			if result := t.renamed(o); t.isBetter(result) && showsProbe(result) {
				v.Culprit, v.ByKey, t.cured = o, true, result
				return true
			}
		}
	}
	return false
}

func (t *trial) renamed(o *lint.Override) *render.Result {
	return t.probe(t.least.Changed(lint.Change{Override: o, MoveTo: o.Path.Parent().Key(probeKey)}))
}
