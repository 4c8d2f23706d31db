package blame

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/schema"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// judge decides who is at fault. Each kind of evidence is asked in turn, the
// most direct first. With none, the chart is at fault.
func (t *trial) judge() *Verdict {
	v := t.verdict()
	if !t.namedBySchema(v) {
		t.narrow()
		least, shown := t.least, t.evidence
		for _, evidence := range t.kindsOfEvidence() {
			if evidence(v) {
				break
			}
		}
		if t.repeatsAnything(v) {
			v.Culprit = nil
		}
		t.least, t.evidence = least, shown // The user is to see their own text.
	}
	// A test that cannot be created stops no deploy, unless the user has set it up to run.
	v.Deploys = v.Deploys || v.When != "" && v.Culprit == nil
	t.widenToList(v)
	v.Involved = slices.DeleteFunc(slices.Clone(t.suspects), func(o *lint.Override) bool {
		// The other fields of the culprit's list item are no switches.
		isPart := v.Culprit != nil && o.Path.Within(pieceOf(v.Culprit).Path)
		return isPart || t.onlyRequired(o)
	})
	return v
}

func (t *trial) kindsOfEvidence() []func(*Verdict) bool {
	switch fault := t.failure.Fault; {
	case fault.Code == lint.NotServed:
		return []func(*Verdict) bool{t.printedInField, t.turnsOnRemovedKind, t.printedNearby}
	case fault.IsRemark():
		return []func(*Verdict) bool{t.printedInField, t.printedAsKey, t.passedOn, t.printedNearby, t.wrongKey}
	}
	return []func(*Verdict) bool{
		t.losesTop, t.deletesValue, t.printsNull, t.printedInField, t.wrongShape, t.lacksValue, t.fallsOutOfList,
		t.printedAsKey, t.passedOn, t.printedAsPart, t.printedNearby, t.wrongKey, t.curable, t.wrongFormat,
		t.leftOver, t.needsValue,
	}
}

// onlyRequired reports whether a suspect has no part in the failure, but keeps
// an earlier one from hiding it.
func (t *trial) onlyRequired(o *lint.Override) bool {
	if o.Shape() == lint.Boolean {
		return false
	}
	without := t.probe(t.least.Without(o))
	lacksValue := without.FailsBy(lint.Rendering) && without.Failures[0].Absent
	stopsEarlier := t.failure.Stage > lint.Decoding && t.hides(without)
	return (lacksValue || stopsEarlier) && without.Find(t.failure) == nil
}

// namedBySchema needs no experiment: a schema says which value it refuses.
func (t *trial) namedBySchema(v *Verdict) bool {
	if t.failure.Violation == nil || t.failure.Absent {
		return false
	}
	violation := t.evidence.Find(t.failure).Violation
	o, path := t.Base.Find(violation.Path)
	isVague := violation.Kind == schema.NoMatch && o.Shape() == lint.Map
	if len(o.Path) < len(path) || o.Parent == nil || isVague {
		return false
	}
	v.Culprit, v.Cause = o, violation.Message
	// Of the shapes that the schema allows, that of the default is the likeliest.
	if want := violation.Want; len(want) > 0 && !slices.Contains(want, o.Shape()) {
		v.Need = want[max(slices.Index(want, t.defaultShape(o.Path)), 0)]
	}
	return true
}

// losesTop blames the chart for what no value can mend.
func (t *trial) losesTop(v *Verdict) bool {
	if v.LostTop {
		v.Cause = "it asks for " + t.failure.Engine.Expression + " where the dot is no longer the top, as inside with or range"
	}
	return v.LostTop
}

// deletesValue blames a null that takes away a default which the chart needs.
func (t *trial) deletesValue(v *Verdict) bool {
	i := slices.IndexFunc(t.suspects, func(o *lint.Override) bool {
		return o.Shape() == lint.Null && (t.defaultShape(o.Path) != lint.Null || o.Path.Last().IsIndex)
	})
	// A null may also be a mere switch, as for a probe's default handler.
	if i < 0 || len(t.suspects) > 1 && !t.failure.Absent && !t.suspects[i].Path.Last().IsIndex {
		return false
	}
	o := t.suspects[i]
	if o.Path.Last().IsIndex && o.Text == "" && o.Syntax != lint.YAML {
		v.Culprit = o.Parent // One index made all these nulls.
		return true
	}
	v.Culprit = o
	if usual := t.defaultShape(o.Path); usual != lint.Null {
		v.Need = usual
	}
	return true
}

// printsNull blames a null that deletes no default and so reaches the API, which takes limits.cpu: null for 0.
func (t *trial) printsNull(v *Verdict) bool {
	for _, o := range t.suspects {
		if t.failure.Stage == lint.Validation && !t.failure.Absent && o.Value == nil && t.defaultShape(o.Path) == lint.Null &&
			t.evidence.Prints(o.Path.Last().Key+": null") {
			v.Culprit = o
		}
	}
	return v.Culprit != nil
}

// printedInField blames an override that is the very value which the API refuses.
func (t *trial) printedInField(v *Verdict) bool {
	isOfField := t.failure.Stage == lint.Decoding || t.failure.Stage == lint.Validation
	if !isOfField || t.failure.Absent {
		return false
	}
	seen := t.evidence.Find(t.failure)
	refused, _ := seen.Fault.Field.In(seen.Document.Manifest())
	for _, suspect := range t.suspects {
		for o := suspect; o.Parent != nil && !t.isSwitch(o); o = o.Parent {
			given := t.given(o)
			if fmt.Sprint(given) != fmt.Sprint(refused) {
				continue
			}
			if !o.Shape().IsScalar() && lint.ShapeOf(refused) == lint.String {
				v.Culprit, v.Need = o, lint.String // It was printed as map[a:b] or [a b].
				return true
			}
			// In a map or a list that decodes, passedOn finds the part that is wrong.
			if lint.ShapeOf(given) != lint.ShapeOf(refused) || v.Stage == lint.Validation && !o.Shape().IsScalar() {
				continue
			}
			if outer := t.misshapen(o); outer != nil && outer != o {
				return false // Most likely the trouble starts further out.
			}
			need := v.WantShape
			if v.Code != lint.BadShape && v.Stage == lint.Decoding && !o.Shape().IsScalar() {
				need = lint.String // Quantities, times and the like are all written as strings.
			}
			v.Culprit = o
			if need != o.Shape() {
				v.Need = need
			}
			return true
		}
	}
	return false
}

// isSwitch reports whether o is a boolean that the chart expects to be one.
func (t *trial) isSwitch(o *lint.Override) bool {
	return o.Shape() == lint.Boolean && t.defaultShape(o.Path) == lint.Boolean
}

// widenToList blames a list once where all its items have the same wrong shape.
func (t *trial) widenToList(v *Verdict) {
	o := v.Culprit
	if o == nil || !o.Path.Last().IsIndex || v.Need == "" || v.Need == o.Shape() || len(o.Parent.Children) < 2 ||
		slices.ContainsFunc(o.Parent.Children, func(item *lint.Override) bool { return item.Shape() != o.Shape() }) {
		return
	}
	// A schema may ask something else of each item.
	if t.failure.Violation != nil && slices.ContainsFunc(o.Parent.Children, func(item *lint.Override) bool {
		return !slices.ContainsFunc(t.evidence.Failures, func(f *render.Failure) bool {
			return f.Signature == t.failure.Signature && f.Violation.Path.Last() == item.Path.Last()
		})
	}) {
		return
	}
	v.Culprit, v.Need, v.NeedItems = o.Parent, lint.List, v.Need
	if t.cure != nil {
		t.cure = []any{t.cure}
	}
}
