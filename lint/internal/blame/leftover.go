package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/templates"
)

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
	accused := t.accused()
	if !t.failure.Refused || len(accused) == 0 {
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
	return slices.MaxFunc(accused, func(a, b *lint.Override) int { return cmp.Compare(weight(a), weight(b)) })
}

// accused returns the suspects that a refusal can be about. One that merely
// keeps an earlier refusal away is neither named nor tested by this one.
func (t *trial) accused() []*lint.Override {
	return slices.DeleteFunc(slices.Clone(t.suspects), func(o *lint.Override) bool {
		if len(t.frames) == 0 || names(t.failure.Cause, o.Path.Last().Key) {
			return false
		}
		innermost := t.frames[len(t.frames)-1]
		for line := innermost.Line - 1; line <= innermost.Line; line++ {
			if t.renderer.Chart.Usage().ReadsAt(o.Path, templates.Site{File: t.renderer.Chart.Templates.File(innermost.File), Line: line}) {
				return false
			}
		}
		return t.onlyRequired(o)
	})
}

// names reports whether a message has a key as a word of its own.
func names(message, key string) bool {
	return slices.Contains(strings.FieldsFunc(message, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && char != '_' && char != '-'
	}), key)
}
