package values

import "github.com/helmvet/helmvet/lint/internal/base/text"

// Escape puts a backslash before some bytes of a value, as a tool does for Helm's --set.
func Escape(value text.Text, before func(s string, i int) bool) text.Text {
	escaped := text.Splice{Source: value}
	for i := range len(value.String()) {
		if before(value.String(), i) {
			escaped.Replace(text.Range{Start: i, End: i}, text.Plain(`\`))
		}
	}
	return escaped.Text()
}

// EscapeCommas escapes those that have no backslash before them yet.
func EscapeCommas(value text.Text) text.Text {
	return Escape(value, func(s string, i int) bool { return s[i] == ',' && (i == 0 || s[i-1] != '\\') })
}
