package flux

import (
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// FuzzExpand checks that expanding piece by piece gives what Flux makes of the whole text.
func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"a ${A} $A $${A} $$$$ $", "$$${A}}", "${B:=${A}-x}/${A^^}", "${A:1:2}${A//e/o}", `\\ \/ ${#A}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if strings.Contains(written, "\x00") {
			return // It ends Flux's scan, but printed YAML never holds one.
		}
		want, err := eval(written, func(name string) (string, bool) { return map[string]string{"A": "value"}[name], name == "A" })
		v := &variables{defined: map[string]variable{}}
		v.define(text.Plain("A"), text.Plain("value"), false)
		got := v.expand((&text.File{Content: written}).Text(), nil)
		if err == nil && (got.String() != want || len(v.problems) > 0) {
			t.Errorf("%q expands to %q with %d problems, want %q", written, got, len(v.problems), want)
		}
	})
}
