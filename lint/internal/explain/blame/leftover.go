package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// leftOver blames a suspect for which no cure is known, if there is another
// reason to think that it is more than a switch.
func (t *trial) leftOver(v *Verdict) bool {
	for _, test := range []func(*lint.Override) *lint.Override{t.misshapenAndNeeded, t.usedByFailure, t.refusedByChart} {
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
	passes := func(sample any) bool { return t.instead(o, sample).Find(t.failure) == nil }
	if o == nil || o.Shape() == lint.Null || !slices.ContainsFunc(samples[t.defaultShape(o.Path)], passes) {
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
	case f.Stage == lint.Validation && names(f.Cause, suspect.Path.Last().Key):
		return suspect // It is one of two fields that exclude each other.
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
		return !names(t.failure.Cause, o.Path.Last().Key) && !t.testedByRefusal(o.Path) && t.onlyRequired(o)
	})
}

// testedByRefusal reports whether a value is read where the chart refuses, or
// on the line above, where the condition usually stands.
func (t *trial) testedByRefusal(path lint.Path) bool {
	if len(t.frames) == 0 {
		return false
	}
	site, usage := t.siteOf(t.frames[len(t.frames)-1]), t.Renderer.Chart.Usage()
	return usage.ReadsAt(path, site) || usage.ReadsAt(path, templates.Site{File: site.File, Line: site.Line - 1})
}

// asksCluster reports whether the failing templates consult the cluster.
func (t *trial) asksCluster() bool {
	return slices.ContainsFunc(t.frames, func(frame helm.Frame) bool {
		// With one frame only, a refusal may come from anything that it includes.
		return t.Renderer.Chart.Templates.AsksCluster(frame.File, frame.Line, t.failure.Refused && len(t.frames) == 1)
	})
}

// names reports whether a message has a key as a word of its own.
func names(message, key string) bool {
	return slices.Contains(strings.FieldsFunc(message, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && char != '_' && char != '-'
	}), key)
}
