package values

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// dropCiphertext leaves of a document that SOPS has encrypted what Helm gets
// once it is decrypted: the same keys with unknown values, and no sops block.
func dropCiphertext(document map[string]any) {
	if _, signed := (lint.Path{}).Key("sops").Key("mac").In(document); signed {
		delete(document, "sops")
	}
	for key, value := range document {
		document[key] = helm.MapStrings(value, func(s string) string {
			if text.IsEncrypted(s) {
				return text.StandIn
			}
			return s
		})
	}
}

func (m *Merged) reportEncrypted(layer *Layer) {
	m.Partial = true
	m.Problems = append(m.Problems, problem.Problem{
		Rule: rule.NotChecked, Severity: lint.Info, At: layer.Text.Locate(text.Range{}),
		Message: "these values are encrypted, so they went unchecked",
	})
}
