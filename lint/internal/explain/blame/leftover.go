package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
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
	if o == nil || o.Shape() == lint.Null || !slices.ContainsFunc(samples(t.defaultShape(o.Path)), func(sample any) bool {
		return t.probe(t.least.With(o, sample)).Find(t.failure) == nil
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
		innermost := f.Engine.Frames[len(f.Engine.Frames)-1]
		site := templates.Site{File: t.Renderer.Chart.Templates.File(innermost.File), Line: innermost.Line}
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
	if !strings.Contains(shown, given) && (value == "" || !strings.Contains(given, value[len(value)/2:])) {
		return false
	}
	return slices.ContainsFunc([]any{"x", "1"}, func(sample any) bool {
		return t.probe(t.least.With(suspect, sample)).Find(f) == nil
	})
}

// badFormat returns a string that a template parses, however far from where
// it reads it. For a switch, either all other words fail or none does.
func (t *trial) badFormat(suspect *lint.Override) *lint.Override {
	fails := func(sample string) bool { return t.probe(t.least.With(suspect, sample)).Find(t.failure) != nil }
	if t.failure.Stage != lint.Rendering || suspect.Shape() != lint.String || t.failure.Refused ||
		!fails("x") || fails("1.0.0") && fails("1s") {
		return nil
	}
	return suspect
}
