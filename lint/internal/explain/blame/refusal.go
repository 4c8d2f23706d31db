package blame

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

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
