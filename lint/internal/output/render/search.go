package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// SecretData returns the values that the rendered Secrets hold.
func (r *Result) SecretData() []string {
	r.unpacking.Do(r.unpack)
	return r.secretData()
}

func secretDataOf(objects []*object.Object) (data []string) {
	for _, o := range objects {
		if o.Kind == "Secret" {
			data = slices.Concat(data, helm.StringsIn(o.Get("data")), helm.StringsIn(o.Get("stringData")))
		}
	}
	return data
}

// Prints reports whether some manifest contains a text.
func (r *Result) Prints(s string) bool {
	return slices.ContainsFunc(r.Documents, func(d *Document) bool { return strings.Contains(d.Content, s) }) || r.Holds(s)
}

// Holds reports whether some field contains a text once the manifest is parsed.
func (r *Result) Holds(s string) bool { return r.HasField(s, func(string) bool { return true }) }

// HasField reports whether a string of some manifest contains a text, and passes a test.
func (r *Result) HasField(s string, test func(field string) bool) bool {
	word := longestWord(s)
	matches := func(field string) bool { return strings.Contains(field, s) && test(field) }
	return slices.ContainsFunc(r.SecretData(), matches) || slices.ContainsFunc(r.Objects().All(), func(o *object.Object) bool {
		return strings.Contains(o.Content, word) && slices.ContainsFunc(helm.StringsIn(o.Manifest()), matches)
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
