package render

import (
	"maps"
	"slices"
	"strings"
)

// HasField reports whether a string of some manifest contains a text, and passes a test.
func (r *Result) HasField(s string, test func(field string) bool) bool {
	word := longestWord(s)
	var has func(value any) bool
	has = func(value any) bool {
		switch value := value.(type) {
		case string:
			return strings.Contains(value, s) && test(value)
		case []any:
			return slices.ContainsFunc(value, has)
		case map[string]any:
			return slices.ContainsFunc(slices.Collect(maps.Values(value)), has)
		}
		return false
	}
	return slices.ContainsFunc(r.Documents, func(d *Document) bool {
		return (d.Kind() == "Secret" || strings.Contains(d.Content, word)) && has(d.Readable())
	})
}
