package present

import (
	"encoding/json"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// JSON spells a value whose secrets are masked on one line.
func (p Presenter) JSON(value any) string { return withUnknown(oneLine(value)) }

func withUnknown(s string) string { return strings.ReplaceAll(s, text.StandIn, "(unknown)") }

func oneLine(value any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Helm's values all came through JSON.
	return strings.TrimSpace(line.String())
}

// Field spells a part of a manifest as JSON, or nothing as "". It masks the secrets in it, or all of it.
func (p Presenter) Field(path lint.Path, value any, isSecret bool) string {
	if value == nil {
		return ""
	}
	// A text in which a decoy has found the secrets needs no guesses by its look.
	if s, _ := value.(string); isSecret || !strings.Contains(s, secret.Mask) {
		value = p.Secrets.HideValue(path, value, isSecret)
	}
	return oneLine(p.hideTexts(value))
}

// hideTexts searches the strings and keys for known secrets. It changes the value.
func (p Presenter) hideTexts(value any) any {
	switch value := value.(type) {
	case string:
		return p.echo(value)
	case []any:
		for i, item := range value {
			value[i] = p.hideTexts(item)
		}
	case map[string]any:
		hidden := map[string]any{}
		for key, entry := range value {
			hidden[p.Text(key)] = p.hideTexts(entry)
		}
		return hidden
	}
	return value
}
