package manifest

import (
	"encoding/base64"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Content returns that of a ConfigMap or a Secret, by key. What is
// encrypted is unknown.
func (v *Value) Content() map[string]text.Text {
	data := map[string]text.Text{}
	for _, field := range v.Get("data").Fields() {
		content := field.Value.Text()
		if v.Kind() == "Secret" {
			content = text.Unknown(field.Value.Place())
			if decoded, err := base64.StdEncoding.DecodeString(field.Value.String()); err == nil {
				content = text.Computed(string(decoded), field.Value.Place())
			}
		}
		data[field.Key.String()] = content
	}
	for _, field := range v.Get("stringData").Fields() {
		data[field.Key.String()] = field.Value.Text()
	}
	for key, content := range data {
		if text.IsEncrypted(content.String()) {
			data[key] = text.Unknown(content.Place())
		}
	}
	return data
}

// Scalars returns the strings and numbers within a value, for hiding them.
func (v *Value) Scalars() (all []text.Text) {
	if shape := v.Shape(); shape == lint.String || shape == lint.Number {
		return []text.Text{v.Text()}
	}
	for _, field := range v.Fields() {
		all = append(all, field.Value.Scalars()...)
	}
	for _, item := range v.Items() {
		all = append(all, item.Scalars()...)
	}
	return all
}

// ScalarsIn returns the Scalars of some YAML, or all of it if it does not parse.
func ScalarsIn(content text.Text) []text.Text {
	documents, broken := Parse(content)
	if broken != nil {
		return []text.Text{content}
	}
	return List(text.Place{}, documents...).Scalars()
}
