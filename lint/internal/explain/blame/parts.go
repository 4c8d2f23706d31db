package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// printedAsPart blames the bad one among the parts of a refused text, such as the
// region in app.EU_West.example.com, and takes the harmless ones from the
// suspects. Leaving the domain out would prove nothing, since app.EU_West. is
// refused too. So a word takes its place.
func (t *trial) printedAsPart(v *Verdict) bool {
	refused := t.failure.Fault.Value
	parts := slices.DeleteFunc(slices.Clone(t.suspects), func(o *lint.Override) bool {
		s, _ := o.Value.(string)
		return s == "" || s == refused || !strings.Contains(refused, s)
	})
	// If the text is too long, the longest part should be left.
	slices.SortStableFunc(parts, func(a, b *lint.Override) int { return len(a.Text) - len(b.Text) })
	for _, o := range parts {
		cleared := t.least.With(o, word)
		if result := t.probe(cleared); result.Find(t.failure) != nil {
			t.least, t.evidence = cleared, result
			t.suspects = slices.DeleteFunc(t.suspects, func(suspect *lint.Override) bool { return suspect == o })
		} else if result.Files != nil {
			v.Culprit = cmp.Or(v.Culprit, o)
		}
	}
	return v.Culprit != nil
}
