// Package values merges layers of overrides exactly as Helm does, and keeps
// track of where each value was written.
//
// Helm's own parsers make every value. The parsers here find only positions,
// so a fault in them can misplace a finding but never change a verdict.
package values

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Layer is one values file or one --set string, as Helm receives it.
type Layer struct {
	Syntax lint.Syntax
	// Text may hold [text.StandIn] for values, keys or whole lines that are
	// known only at deploy time. A layer that is nothing else may set anything.
	Text text.Text

	// ByHelm4 says that Helm 4 reads the text. It merges every YAML document where
	// Helm 3 reads only the first, and takes a whole object in --set-json.
	ByHelm4 bool
	// Separate parses a --set string into an empty map that is then merged
	// like a file, so that an index replaces a list instead of editing it.
	Separate bool
	// OneKey says that a --set string is meant for one key, as an entry with a name and a value is.
	OneKey bool
	// Reprinted says that a template has spelt the user's values anew, with 1.1
	// for their 1.10.
	Reprinted bool
	// ReadFile gives the content of a file that a --set-file layer names.
	ReadFile func(path string) (string, error)

	// IsNumber, if not nil, reports whether the unknown value that is written at a place is made of digits.
	IsNumber func(text.Place) bool
	// Respell writes assignments in place of one key=value pair of a --set
	// string. It is asked when a fix is more than an edit within Text: another
	// flag, or several pairs. It is nil if the source cannot do that.
	Respell func(pair text.Range, with []Assignment) ([]text.Edit, bool)
}

// An Assignment is one key=value pair, both escaped as its Syntax requires.
type Assignment struct {
	Syntax     lint.Syntax
	Key, Value string
}

func (a Assignment) String() string { return a.Key + "=" + a.Value }

// IsUnknown reports whether nothing at all is known of the layer.
func (l *Layer) IsUnknown() bool { return strings.TrimSpace(l.Text.String()) == text.StandIn }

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
