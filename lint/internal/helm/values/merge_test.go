package values_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

func layer(syntax lint.Syntax, content string) values.Layer {
	return values.Layer{Syntax: syntax, Text: (&text.File{Path: "f", Content: content}).Text()}
}

// Merge hands Helm's parser one pair at a time, so it must cut where Helm does.
func FuzzSetAgreesWithHelm(f *testing.F) {
	for _, seed := range []string{
		`a=1,b.c=x\,y`, `l[1].k={a,b}c=1`, `m.=x`, `m.k.z=1`, `a=x,y`, `a={"k": [1]} ,b=`, `a[`, `a[0][1]=,`, `=x,a.`, `l[0]`, `a\`,
	} {
		f.Add(seed)
	}
	parsers := map[lint.Syntax]func(string, map[string]any) error{
		lint.Set: strvals.ParseInto, lint.SetString: strvals.ParseIntoString,
		lint.SetJSON: strvals.ParseJSON, lint.SetLiteral: strvals.ParseLiteralInto,
	}
	f.Fuzz(func(t *testing.T, s string) {
		for syntax, parse := range parsers {
			merged := values.Merge([]values.Layer{layer(lint.YAML, "{m: {k: v}, l: [x]}"), layer(syntax, s)})
			if len(merged.Problems) > 0 && merged.Problems[0].Rule == rule.LimitExceeded {
				continue
			}
			want := map[string]any{"m": map[string]any{"k": "v"}, "l": []any{"x"}}
			err := parse(s, want)
			refused := slices.ContainsFunc(merged.Problems, func(p problem.Problem) bool { return p.Severity != lint.Warning })
			if (err != nil) != refused || err == nil && !reflect.DeepEqual(merged.Values, want) {
				t.Fatalf("%s %q gives %v, %v; Helm gives %v, %v", syntax, s, merged.Values, merged.Problems, want, err)
			}
			for o := range merged.Root.All() {
				if merged.Place(o).File == nil {
					t.Fatalf("%s %q: %s has no place", syntax, s, o.Path)
				}
			}
		}
	})
}

func TestRefusalsHaveTheirPlace(t *testing.T) {
	for _, c := range []struct{ content, marked, says string }{
		{"a: 1 # caf\xe9\n", "\xe9", "Latin-1"},
		{"a\x00:\x00", "\x00", "UTF-16"},
		{"a: b\u0092c\n", "\u0092", "control character"},
		{"# list\n- a\n", "- a", "must be a map"},
		{"word\n", "word", "must be a map"},
		{"a: 1\nnull: 2\n", "null", "key must be text"},
		{"a: 1\n[b]: 2\n", "[b]", "key must be text"},
		{"a: 1\nb: {{ .Values.a }}\n", "{{ .Values.a }}", "needs quotes"},
		{"a: 1\nb: .inf\n", ".inf", "cannot hold"},
		{"a: 1\nb: *none\n", "*none", "no anchor"},
		{"a: &self\n  b: *self\n", "*self", "inside the value"},
		{`{"a": "x\/y"}`, `"x\/y"`, `\/`},
		{`{"a": "\ud83d\ude00"}`, `\ud83d\ude00`, "surrogate"},
		{`a: "C:\dir"`, `\dir"`, "backslash"},
		{"a: 1\nb:\u00a0c\nd: 1\n", "\u00a0", "no-break space"},
		{"a:\u00a01\nb:\n  c: 1\n", "\u00a0", "no-break space"},
		{"```yaml\na: 1\n```\n", "```yaml", "Markdown"},
		{"a:\n\tb: 1\n", "\t", "tab"},
	} {
		problems := values.Merge([]values.Layer{layer(lint.YAML, c.content)}).Problems
		if len(problems) != 1 {
			t.Errorf("%q has the problems %v", c.content, problems)
		} else if p := problems[0]; p.At.String() != c.marked || !strings.Contains(p.Message, c.says) {
			t.Errorf("%q: %q at %q, want %q at %q", c.content, p.Message, p.At, c.says, c.marked)
		}
	}
}

func TestSpellKeepsWhatSurroundsAValue(t *testing.T) {
	for _, c := range []struct {
		before, key, moveTo string
		value               any
		after               string // empty if the change is refused
	}{
		{`{"a": 1}`, "a", "", "word", `{"a": "word"}`},
		{`{"a": 1}`, "a", "b", nil, `{"b": 1}`},
		{"a: x\n", "a", "", "p\nq\n", "a: |\n  p\n  q\n"},
		{"k:\n  a: x\nb: 1\n", "k.a", "", " p\nq\nr", "k:\n  a: |2-\n     p\n    q\n    r\nb: 1\n"},
		{"a:\n- x\nb: 1\n", "a", "", map[string]any{"k": map[string]any{"on": "1"}}, "a:\n  k:\n    \"on\": \"1\"\nb: 1\n"},
		{"a: x # why\n", "a", "", "p\nq\n", "a: \"p\\nq\\n\" # why\n"},
		{"a: &n x\nb: *n\n", "b", "", "p\nq\n", "a: &n \"p\\nq\\n\"\nb: *n\n"},
		{"a: |-\nb: 1\n", "a", "", true, "a: true\nb: 1\n"},
		{"a: | # why\n  x\n", "a", "", true, ""},
		{"a: &n\n  k: 1\nb: *n\n", "b.k", "c.k", nil, ""},
	} {
		merged := values.Merge([]values.Layer{layer(lint.YAML, c.before)})
		path, _ := values.ParsePath(c.key)
		change := lint.Change{Override: values.Find(merged.Root, path), Value: c.value}
		if c.moveTo != "" {
			change.MoveTo, _ = values.ParsePath(c.moveTo)
		}
		var got string
		if edits, ok := merged.Spell([]lint.Change{change}); ok {
			changed, _ := text.Apply(edits)
			got = changed["f"].Content
		}
		if got != c.after {
			t.Errorf("%q became %q, want %q", c.before, got, c.after)
		}
	}
}

func TestSpellRefusesToRemoveANullThatOnlyPadsAList(t *testing.T) {
	merged := values.Merge([]values.Layer{layer(lint.Set, "a[1]=x")})
	padding := values.Find(merged.Root, lint.Path{}.Key("a").Index(0))
	if edits, ok := merged.Spell([]lint.Change{{Override: padding, Removes: true}}); ok {
		t.Errorf("got the edits %v", edits)
	}
}

func BenchmarkMerge(b *testing.B) {
	for _, size := range []int{2_000, 20_000} {
		numbered := func(format string) string {
			var all strings.Builder
			for i := range size {
				fmt.Fprintf(&all, format, i)
			}
			return all.String()
		}
		var flags []values.Layer
		for pair := range strings.FieldsSeq(numbered("map.key%d=x ")) {
			flags = append(flags, layer(lint.Set, pair))
		}
		run := func(name string, layers ...values.Layer) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					values.Merge(layers)
				}
			})
		}
		run("keys", layer(lint.YAML, numbered("key%d: x\n")))
		run("nulls", layer(lint.YAML, numbered("key%d:\n")))
		run("merge key", layer(lint.YAML, "a: &a\n"+numbered("  key%d: x\n")+"b:\n  <<: *a\n"+numbered("  key%d: z\n")))
		run("500-byte blocks", layer(lint.YAML, numbered("key%d: |\n"+strings.Repeat("  "+strings.Repeat("word ", 9)+"\n", 10))))
		run("pairs", layer(lint.Set, numbered("key%d=x,")))
		run("flags", flags...)
	}
}
