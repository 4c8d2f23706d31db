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
	return r.search(s, true, func(string) bool { return true })
}

// Holds reports whether some field contains a text once the manifest is parsed.
func (r *Result) Holds(s string) bool { return r.HasField(s, func(string) bool { return true }) }

// HasField reports whether a string of some manifest contains a text, and passes a test.
func (r *Result) HasField(s string, test func(field string) bool) bool {
	return r.search(s, false, test)
}

// search looks for a text in the fields. If anywhere is set, a key or a comment will do too.
func (r *Result) search(s string, anywhere bool, test func(field string) bool) bool {
	word := longestWord(s)
	matches := func(field string) bool { return strings.Contains(field, s) && test(field) }
	for _, o := range r.Objects().All() {
		if o.Kind == object.Notes || !strings.Contains(o.Content, word) {
			continue
		}
		if anywhere && strings.Contains(o.Content, s) || slices.ContainsFunc(helm.StringsIn(o.Manifest()), matches) {
			return true
		}
	}
	return slices.ContainsFunc(r.SecretData(), matches)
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
