package yamlpos_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

func parse(s string) ([]*yamlpos.Node, error) {
	return yamlpos.Parse((&text.File{Path: "f", Content: s}).Text())
}

// edit replaces part of the content of the scalar at the key a.
func edit(t *testing.T, s string, r text.Range, with string) (edited string, ok bool) {
	t.Helper()
	documents, err := parse(s)
	if err != nil {
		t.Fatal(err)
	}
	edits, ok := documents[0].Get("a").Text().Edit(r, with)
	if !ok {
		return "", false
	}
	changed, _ := text.Apply(edits)
	return changed["f"].Content, true
}

func FuzzRanges(f *testing.F) {
	for _, seed := range []string{
		"a: 1\r\nb:\r\n- é\r\n- 日本 # c\r\n", "a: &x !!str 'it''s'\nb: *x\n", "a: |- # c\n  one\n\n   two\nb: >+\n\nc:\n",
		"{a: [b: c, &d , \"e\\n\"], f: {},}", "base: &b {k: v}\nx:\n  <<: [*b]\n---\n- a\n  b\n", "? a\n? [b]\n: c\n",
		"a: {{ b }}", "a:\n\tb: 1", "a: 'open", "a: *none", "a: caf\xe9", "a: &x\u2028  b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		inside := func(r text.Range) {
			if r.Start < 0 || r.Start > r.End || r.End > len(s) {
				t.Fatalf("%v is not a range of %q", r, s)
			}
		}
		documents, err := parse(s)
		if cause, ok := errors.AsType[*yamlpos.Error](err); ok {
			inside(cause.Range)
		}
		seen := map[*yamlpos.Node]bool{}
		var visit func(n *yamlpos.Node)
		visit = func(n *yamlpos.Node) {
			if seen[n] {
				return
			}
			seen[n] = true
			inside(n.Range)
			inside(n.Text().Place().Range)
			if n.Kind == yamlpos.Scalar && n.Style == yamlpos.Plain && words(n.Of(s)) != words(n.Value) {
				t.Fatalf("%q is placed at %q", n.Value, n.Of(s))
			}
			for _, entry := range n.Entries {
				inside(entry.Range)
				visit(entry.Key)
				visit(entry.Value)
			}
			for _, item := range n.Items {
				visit(item)
			}
		}
		for _, document := range documents {
			visit(document)
			inside(document.Document().Place().Range)
		}
	})
}

func words(s string) string { return strings.Join(strings.Fields(s), " ") }

func FuzzEditIsSpeltInStyle(f *testing.F) {
	f.Add("it's", uint8(2), uint8(3), `"`)
	f.Add("it's", uint8(3), uint8(3), "x")
	f.Add(`é\日本`, uint8(2), uint8(3), "\n\u2028")
	f.Add("y", uint8(1), uint8(1), "es")
	f.Fuzz(func(t *testing.T, value string, start, end uint8, with string) {
		if start > end || int(end) > len(value) || !utf8.ValidString(value[:start]) || !utf8.ValidString(value[start:end]) ||
			!utf8.ValidString(value[end:]) || !utf8.ValidString(with) {
			t.Skip()
		}
		spellings := []string{yamlpos.Quote(value)}
		if yamlpos.FitsBlock(value) && !strings.Contains(value, "\n") {
			spellings = append(spellings, "'"+strings.ReplaceAll(value, "'", "''")+"'")
		}
		for _, spelt := range spellings {
			edited, ok := edit(t, "a: "+spelt+"\n", text.Range{Start: int(start), End: int(end)}, with)
			var got map[string]any
			if err := yaml.Unmarshal([]byte(edited), &got); ok && (err != nil || got["a"] != value[:start]+with+value[end:]) {
				t.Errorf("%s became %q, which Helm reads as %q, %v", spelt, edited, got, err)
			}
		}
	})
}

func TestEditKeepsTheLayout(t *testing.T) {
	for _, c := range []struct {
		before      string
		start, end  int
		with, after string
	}{
		{"a:\nb: 1\n", 0, 0, "x", "a: x\nb: 1\n"},
		{"a: &n\nb: 1\n", 0, 0, "x", "a: &n x\nb: 1\n"},
		{"a: |\n  p:\n    q: 1\n", 3, 9, "  r: 2", "a: |\n  p:\n    r: 2\n"},
		{"a: |\r\n  p\r\n  q\r\n", 2, 2, "new\n", "a: |\r\n  p\r\n  new\r\n  q\r\n"},
		{"a: |\n  p\n  q\n", 0, 2, "", "a: |\n  q\n"},
	} {
		if got, _ := edit(t, c.before, text.Range{Start: c.start, End: c.end}, c.with); got != c.after {
			t.Errorf("%q became %q, want %q", c.before, got, c.after)
		}
	}
}

func TestAnErrorLiesAtTheMistake(t *testing.T) {
	for s, want := range map[string]string{
		"a: 1\nb: \"C:\\users\"\n":      `\users"`,
		"a: 1\nb: \"\\ud83d\\ude00\"\n": `\ud83d\ude00`,
		"```yaml\na: 1\n```\n":          "```yaml",
		"a:\u00a01\nb: 2\n":             "\u00a0",
		"a: 'open\nb: 'closed'\nc: 3\n": "'open",
	} {
		_, err := parse(s)
		if cause, ok := errors.AsType[*yamlpos.Error](err); !ok || cause.Of(s) != want {
			t.Errorf("%q gives %#v, want an error at %q", s, err, want)
		}
	}
}
