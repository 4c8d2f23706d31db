package values

import "github.com/helmvet/helmvet/lint/internal/base/text"

// Escape puts a backslash before some bytes of a value, as a tool does for Helm's --set.
func Escape(value text.Text, before func(s string, i int) bool) text.Text {
	var parts []text.Text
	s, done := value.String(), 0
	for i := range len(s) {
		if before(s, i) {
			parts, done = append(parts, value.Slice(done, i), text.Plain(`\`)), i
		}
	}
	return text.Concat(append(parts, value.Slice(done, len(s)))...)
}

// EscapeCommas escapes those that have no backslash before them yet.
func EscapeCommas(value text.Text) text.Text {
	return Escape(value, func(s string, i int) bool { return s[i] == ',' && (i == 0 || s[i-1] != '\\') })
}
