package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// markSecrets finds the overrides that are secret for where they come from or
// where they go, and not for their name.
func (s *inspection) markSecrets() {
	markAll := func(o *lint.Override) {
		for _, inner := range append(slices.Collect(o.All()), o) {
			if inner.Shape().IsScalar() {
				s.merged.MarkSecret(inner)
			}
		}
	}
	for _, v := range s.analysis.Verdicts {
		if v.InSecret && v.Culprit != nil && (v.Field == nil || v.Field[0].Key == "data" || v.Field[0].Key == "stringData") {
			markAll(v.Culprit)
		}
	}
	if len(s.merged.Values) == 0 {
		return
	}
	data := s.analysis.Output.SecretData()
	for o := range s.merged.Root.All() {
		if !o.Shape().IsScalar() {
			continue
		}
		// A short word inside a configuration file in a Secret proves nothing.
		const telling = 16
		value := fmt.Sprint(o.Value)
		inSecret := o.Shape() != lint.Boolean && value != "" && slices.ContainsFunc(data, func(held string) bool {
			return held == value || len(value) >= telling && strings.Contains(held, value)
		})
		if inSecret || s.Secrets.Covers(s.merged.Place(o).Span) {
			s.merged.MarkSecret(o)
		}
		if o.Secret {
			s.Secrets.Add(value)
		}
		// A value with a secret in it is not quoted, but its other words stay ordinary ones.
		o.Secret = o.Secret || s.Secrets.Hide(value) != value
	}
}
