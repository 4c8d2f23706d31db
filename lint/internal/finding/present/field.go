package present

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// JSON spells a value whose secrets are masked on one line.
func (p Presenter) JSON(value any) string { return withUnknown(values.JSON(value)) }

func withUnknown(s string) string { return strings.ReplaceAll(s, text.StandIn, "(unknown)") }

// Field spells a part of a manifest as JSON, or nothing as "". It masks the secrets in it, or all of it.
func (p Presenter) Field(path lint.Path, value any, isSecret bool) string {
	if value == nil {
		return ""
	}
	// A text in which a decoy has found the secrets needs no guesses by its look.
	if s, _ := value.(string); isSecret || !strings.Contains(s, secret.Mask) {
		value = p.Secrets.HideValue(path, value, isSecret)
	}
	return values.JSON(helm.MapStrings(value, p.echo))
}
