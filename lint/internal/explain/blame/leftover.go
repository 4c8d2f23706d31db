package blame

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// leftOver blames a suspect for which no cure is known, if there is another
// reason to think that it is more than a switch.
func (t *trial) leftOver(v *Verdict) bool {
	for _, test := range []func(*lint.Override) *lint.Override{
		t.misshapenAndNeeded, t.usedByFailure, t.badFormat, t.refusedByChart,
	} {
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
	if o == nil || o.Shape() == lint.Null || !t.passesWith(o, samples(t.defaultShape(o.Path))...) {
		return nil
	}
	return o
}

// usedByFailure returns the part of a suspect that the failing action or field is made of.
func (t *trial) usedByFailure(suspect *lint.Override) *lint.Override {
	f := t.evidence.Find(t.failure)
	switch {
	case t.isSwitch(suspect):
	case f.Engine.InTpl && strings.Contains(fmt.Sprint(suspect.Value, suspect.Path), "{{"), f.Violation != nil:
		return suspect
	case f.Document != nil && f.Absent:
		for inner := range suspect.All() {
			isBare := !inner.Shape().IsScalar() && len(inner.Children) == 0
			if inner.Path.Last() == f.Fault.Field.Last() && (inner.Value == "" || isBare) {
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
	case len(f.Engine.Frames) > 0 && !f.Refused:
		site := t.siteOf(f.Engine.Frames[len(f.Engine.Frames)-1])
		for o := suspect; o.Parent != nil && (o == suspect || t.defaultShape(o.Path) != lint.Map); o = o.Parent {
			if t.Renderer.Chart.Usage().ReadsAt(o.Path, site) {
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
	isPrinted := strings.Contains(shown, given) || value != "" && strings.Contains(given, value[len(value)/2:])
	return isPrinted && t.passesWith(suspect, "x", "1")
}

// badFormat returns a string that a template parses, however far from where
// it reads it. For a switch, either all other words fail or none does.
func (t *trial) badFormat(suspect *lint.Override) *lint.Override {
	mayBeParsed := t.failure.Stage == lint.Rendering && suspect.Shape() == lint.String && !t.failure.Refused
	if mayBeParsed && !t.passesWith(suspect, "x") && t.passesWith(suspect, "1.0.0", "1s") {
		return suspect
	}
	return nil
}
