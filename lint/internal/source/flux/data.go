package flux

import (
	"encoding/base64"

	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// dataOf returns the content of a ConfigMap or a Secret, by key. What is
// encrypted is unknown.
func dataOf(object *manifest.Value) map[string]text.Text {
	data := map[string]text.Text{}
	for _, field := range object.Get("data").Fields() {
		content := field.Value.Text()
		if object.Kind() == "Secret" {
			content = text.Unknown(field.Value.Place())
			if decoded, err := base64.StdEncoding.DecodeString(field.Value.String()); err == nil {
				content = text.Computed(string(decoded), field.Value.Place())
			}
		}
		data[field.Key.String()] = content
	}
	for _, field := range object.Get("stringData").Fields() {
		data[field.Key.String()] = field.Value.Text()
	}
	for key, content := range data {
		if text.IsEncrypted(content.String()) {
			data[key] = text.Unknown(content.Place())
		}
	}
	return data
}
