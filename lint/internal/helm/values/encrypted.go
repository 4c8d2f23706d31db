package values

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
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
