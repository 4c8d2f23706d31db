package render

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Readable returns a manifest with a Secret's data decoded.
func (d *Document) Readable() map[string]any {
	manifest := d.Manifest()
	if data, ok := manifest["data"].(map[string]any); ok && d.Kind() == "Secret" {
		for key, value := range data {
			encoded, _ := value.(string)
			if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
				data[key] = string(decoded)
			}
		}
	}
	return manifest
}

// SecretData returns the values that the rendered Secrets hold.
func (r *Result) SecretData() []string {
	r.findSecretData.Do(func() {
		for _, document := range r.Documents {
			if document.Kind() == "Secret" {
				r.secretData = append(r.secretData, document.secretData()...)
			}
		}
	})
	return r.secretData
}

func (d *Document) secretData() (data []string) {
	manifest := d.Readable()
	for _, field := range []string{"data", "stringData"} {
		entries, _ := manifest[field].(map[string]any)
		for _, value := range entries {
			if s, ok := value.(string); ok {
				data = append(data, s)
			}
		}
	}
	return data
}

// Prints reports whether some manifest contains a text.
func (r *Result) Prints(s string) bool {
	word := longestWord(s)
	return slices.ContainsFunc(r.Documents, func(d *Document) bool {
		return strings.Contains(d.Content, word) && (strings.Contains(d.Content, s) || contains(d.Manifest(), s))
	}) || slices.ContainsFunc(r.SecretData(), func(data string) bool { return strings.Contains(data, s) })
}

// Holds reports whether some field contains a text once the manifest is parsed.
func (r *Result) Holds(s string) bool {
	word := longestWord(s)
	return slices.ContainsFunc(r.Documents, func(d *Document) bool {
		return (d.Kind() == "Secret" || strings.Contains(d.Content, word)) && contains(d.Readable(), s)
	})
}

// longestWord returns a part of a text that stays whole however YAML folds or escapes it.
func longestWord(s string) (word string) {
	for _, candidate := range strings.FieldsFunc(s, func(char rune) bool {
		return char > unicode.MaxASCII || char <= ' ' || strings.ContainsRune(`"'\<>&`, char)
	}) {
		if len(candidate) > len(word) {
			word = candidate
		}
	}
	return word
}

func contains(value any, s string) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, s)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return contains(item, s) })
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), func(item any) bool { return contains(item, s) })
	}
	return false
}
