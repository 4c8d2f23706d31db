package blame

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// yamlTexts are well-formed documents. None is empty, which would switch the failing lines off.
var yamlTexts = []string{`{"name": "x"}`, `- name: x`, `- x`}

// parsedText blames a string that the chart takes for YAML: a mere word fails
// in its place, and some document does not. For a switch, both would do alike.
func (t *trial) parsedText(v *Verdict) bool {
	if t.failure.Refused || v.Undefined || t.failure.Engine.InTpl {
		return false
	}
	for _, o := range t.suspects {
		if o.Shape() != lint.String || t.isBetter(t.probe(t.least.With(o, word))) {
			continue
		}
		if slices.ContainsFunc(yamlTexts, func(document string) bool { return t.isBetter(t.probe(t.least.With(o, document))) }) {
			v.Culprit, v.AsYAML = o, true
			return true
		}
	}
	return false
}
