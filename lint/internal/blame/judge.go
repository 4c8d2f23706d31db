package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/schema"
	"github.com/helmvet/helmvet/lint/internal/templates"
)

// judge decides who is at fault. Each kind of evidence is asked in turn, the
// most direct first. With none, the chart is at fault.
func (t *trial) judge() *Verdict {
	v := t.verdict()
	if !t.namedBySchema(v) {
		t.narrow()
		for _, evidence := range []func(*Verdict) bool{
			t.deletesValue, t.printedInField, t.wrongShape, t.lacksValue, t.printedAsKey, t.curable, t.leftOver,
		} {
			if evidence(v) {
				break
			}
		}
	}
	t.widenToList(v)
	for _, o := range t.suspects {
		if v.Culprit == nil || !o.Path.Within(v.Culprit.Path) && !sharesItem(o.Path, v.Culprit.Path) {
			v.Involved = append(v.Involved, o)
		}
	}
	v.Involved = slices.DeleteFunc(v.Involved, t.onlyRequired)
	return v
}

// onlyRequired reports whether a suspect has no part in the failure, but keeps
// an earlier one from hiding it.
func (t *trial) onlyRequired(o *lint.Override) bool {
	if o.Shape() == lint.Boolean {
		return false
	}
	without := t.probe(t.least.without(o))
	return without.FailsBy(lint.Rendering) && without.Failures[0].Absent && without.Find(t.failure) == nil
}

// sharesItem reports whether two paths lie in one list item, whose other
// fields are no switches.
func sharesItem(a, b lint.Path) bool {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i].IsIndex {
			return true
		}
	}
	return false
}

// namedBySchema needs no experiment: a schema says which value it refuses.
func (t *trial) namedBySchema(v *Verdict) bool {
	if t.failure.Violation == nil || t.failure.Absent {
		return false
	}
	violation := t.evidence.Find(t.failure).Violation
	o, path := t.current.find(violation.Path)
	if len(o.Path) < len(path) || o.Parent == nil || violation.Kind == schema.NoMatch && o.Shape() == lint.Map {
		return false
	}
	v.Culprit, v.Cause = o, violation.Message
	v.Need = wanted(violation, t.defaultShape(o.Path), o.Shape())
	return true
}

// wanted picks one of the shapes that a schema allows.
func wanted(violation *schema.Violation, usual, given lint.Shape) lint.Shape {
	switch {
	case violation == nil || len(violation.Want) == 0 || slices.Contains(violation.Want, given):
		return ""
	case slices.Contains(violation.Want, usual):
		return usual
	}
	return violation.Want[0]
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
	if o := t.suspects[i]; o.Path.Last().IsIndex && o.Text == "" && o.Syntax != lint.YAML {
		v.Culprit = o.Parent // One index made all these nulls.
	} else if v.Culprit = o; t.defaultShape(v.Culprit.Path) != lint.Null {
		v.Need = t.defaultShape(v.Culprit.Path)
	}
	return true
}

// shapeWanted holds the shape for each thing that the API can want of a field.
var shapeWanted = map[string]lint.Shape{
	string(lint.String): lint.String, string(lint.Boolean): lint.Boolean, string(lint.Number): lint.Number,
	string(lint.List): lint.List, string(lint.Map): lint.Map, "an integer": lint.Number,
}

// printedInField blames an override that is the very value which the API refuses.
func (t *trial) printedInField(v *Verdict) bool {
	if t.failure.Stage != lint.Decoding && t.failure.Stage != lint.Validation || t.failure.Absent {
		return false
	}
	seen := t.evidence.Find(t.failure)
	refused, _ := seen.Fault.Field.In(seen.Document.Manifest())
	for _, suspect := range t.suspects {
		for o := suspect; o.Parent != nil && !t.isSwitch(o); o = o.Parent {
			given, _ := t.least.build(o, false)
			if lint.ShapeOf(given) != lint.ShapeOf(refused) || fmt.Sprint(given) != fmt.Sprint(refused) {
				continue
			}
			if outer := t.misshapen(o); outer != nil && outer != o {
				return false // Most likely the trouble starts further out.
			}
			need, isShape := shapeWanted[v.Want]
			if !isShape && v.Stage == lint.Decoding && !o.Shape().IsScalar() {
				need = lint.String // Quantities, times and the like are all written as strings.
			}
			if v.Culprit = o; need != o.Shape() {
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

// printedAsKey blames an override whose key is the field that the API refuses.
func (t *trial) printedAsKey(v *Verdict) bool {
	if t.failure.Stage < lint.Validation || t.failure.Absent {
		return false
	}
	// Of fields that exclude each other, the one at hand may be the chart's.
	seen := t.evidence.Find(t.failure)
	rivals := []*render.Failure{seen}
	for _, f := range t.evidence.Failures {
		if f.Stage == lint.Validation && f.Document == seen.Document && slices.Equal(f.Fault.Field.Parent(), seen.Fault.Field.Parent()) {
			rivals = append(rivals, f)
		}
	}
	for _, f := range rivals {
		for _, suspect := range t.suspects {
			if o := namedAfter(suspect, f.Fault.Field); o != nil && (f.Stage == lint.Validation || t.passesKeyOn(o)) {
				v.Culprit, v.Field, v.Want = o, f.Fault.Field, f.Fault.Want
				return true
			}
		}
	}
	return false
}

// passesKeyOn reports whether the chart prints the user's key, and not one of
// its own that is spelt the same.
func (t *trial) passesKeyOn(o *lint.Override) bool {
	const other = "helmvetProbe"
	renamed := t.probe(t.least.changed(lint.Change{Override: o, MoveTo: o.Path.Parent().Key(other)}))
	return slices.ContainsFunc(renamed.Failures, func(f *render.Failure) bool { return f.Fault.Field.Last().Key == other })
}

// leftOver blames a suspect for which no cure is known, if there is another
// reason to think that it is more than a switch.
func (t *trial) leftOver(v *Verdict) bool {
	for _, test := range []func(*lint.Override) *lint.Override{t.misshapenAndNeeded, t.usedByFailure, t.badFormat, t.refusedByChart} {
		for _, suspect := range t.suspects {
			if v.Culprit = test(suspect); v.Culprit != nil {
				if usual := t.defaultShape(v.Culprit.Path); usual != lint.Null && usual != v.Culprit.Shape() {
					v.Need = usual
				}
				return true
			}
		}
	}
	return false
}

// misshapenAndNeeded passes over an override that fails alike in the shape of its default.
func (t *trial) misshapenAndNeeded(suspect *lint.Override) *lint.Override {
	o := t.misshapen(suspect)
	if o == nil || o.Shape() == lint.Null || !slices.ContainsFunc(samples(t.defaultShape(o.Path)), func(sample any) bool {
		return t.probe(t.least.with(o, sample)).Find(t.failure) == nil
	}) {
		return nil
	}
	return o
}

// usedByFailure returns the part of a suspect that the failing action or field is made of.
func (t *trial) usedByFailure(suspect *lint.Override) *lint.Override {
	f := t.evidence.Find(t.failure)
	switch {
	case t.isSwitch(suspect):
	case f.InTpl && strings.Contains(fmt.Sprint(suspect.Value, suspect.Path), "{{"), f.Violation != nil:
		return suspect
	case f.Document != nil && f.Absent:
		for inner := range suspect.All() {
			if inner.Path.Last() == f.Fault.Field.Last() && (inner.Value == "" || !inner.Shape().IsScalar() && len(inner.Children) == 0) {
				return inner
			}
		}
		if suspect.Path.Last().IsIndex || suspect.Value == "" {
			return suspect
		}
	case f.Document != nil:
		if suspect.Shape() != lint.Boolean && t.shownOnLine(suspect, f) {
			return suspect
		}
	case len(f.Frames) > 0 && !f.Refused:
		innermost := f.Frames[len(f.Frames)-1]
		site := templates.Site{File: t.renderer.Chart.Templates.File(innermost.File), Line: innermost.Line}
		for o := suspect; o.Parent != nil && (o == suspect || t.defaultShape(o.Path) != lint.Map); o = o.Parent {
			if t.renderer.Chart.Usage().ReadsAt(o.Path, site) {
				return o
			}
		}
	}
	return nil
}

// shownOnLine reports whether a suspect's own text is what makes a line fail:
// it is printed there, and another value does better.
func (t *trial) shownOnLine(suspect *lint.Override, f *render.Failure) bool {
	shown := strings.TrimSpace(outputLine(t.evidence, f, f.Line()))
	given := fmt.Sprint(suspect.Value)
	_, value, _ := strings.Cut(shown, ": ")
	value = strings.Trim(value, `"'`)
	if !strings.Contains(shown, given) && (value == "" || !strings.Contains(given, value[len(value)/2:])) {
		return false
	}
	return f.Stage == lint.Validation || slices.ContainsFunc([]any{"x", "1"}, func(sample any) bool {
		return t.probe(t.least.with(suspect, sample)).Find(f) == nil
	})
}

// badFormat returns a string that a template parses, however far from where
// it reads it. For a switch, either all other words fail or none does.
func (t *trial) badFormat(suspect *lint.Override) *lint.Override {
	fails := func(sample string) bool { return t.probe(t.least.with(suspect, sample)).Find(t.failure) != nil }
	if t.failure.Stage != lint.Rendering || suspect.Shape() != lint.String || t.failure.Refused ||
		!fails("x") || fails("1.0.0") && fails("1s") {
		return nil
	}
	return suspect
}

// refusedByChart takes the chart's word that the suspects cannot go together.
// Switches come last, since the user clearly wants what they turn on.
func (t *trial) refusedByChart(*lint.Override) *lint.Override {
	if !t.failure.Refused {
		return nil
	}
	weight := func(o *lint.Override) (n int) {
		if strings.Contains(t.failure.Cause, o.Path.String()) {
			n += 2
		}
		if !t.isSwitch(o) {
			n++
		}
		return n
	}
	return slices.MaxFunc(t.suspects, func(a, b *lint.Override) int { return cmp.Compare(weight(a), weight(b)) })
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
