package present

import (
	"encoding/json"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// JSON spells a value whose secrets are masked on one line.
func (p Presenter) JSON(value any) string { return p.Text(oneLine(value)) }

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
	return oneLine(p.hideTexts(p.Secrets.HideValue(path, value, isSecret)))
}

// hideTexts masks within strings, which may be whole files. It changes the value.
func (p Presenter) hideTexts(value any) any {
	switch value := value.(type) {
	case string:
		return p.echo(p.Secrets.HideText(value))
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
