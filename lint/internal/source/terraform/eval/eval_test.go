package eval

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

//go:embed testdata/expressions.txt
var expressions string

// evaluate evaluates an expression in an empty module. The value is nil if it does not parse.
func evaluate(written string) (*Value, *Run) {
	repository := &source.Repository{Ignored: func(string) bool { return false }}
	run := NewRun(repository, &config.Reader{Snapshot: workspace.New(nil), Cache: &config.Cache{}}, "testdata")
	expr, failure := config.ParseExpression((&text.File{Path: "main.tf", Content: written}).Text())
	if failure != nil {
		return nil, run
	}
	return run.Root(&config.Module{}).Scope().Eval(expr), run
}

func terraformCases() (cases [][2]string) {
	for _, pair := range strings.Split(strings.TrimSpace(strings.ReplaceAll(expressions, "\r", "")), "\n\n")[1:] {
		source, want, _ := strings.Cut(pair, "\n")
		cases = append(cases, [2]string{source, want})
	}
	return cases
}

func TestAgreesWithTerraform(t *testing.T) {
	for _, c := range terraformCases() {
		got, run := evaluate("jsonencode(" + c[0] + ")")
		if got.String() != c[1] || len(run.Problems()) > 0 {
			t.Errorf("%s\n got %s %v\nwant %s", c[0], got, run.Problems(), c[1])
		}
	}
}

func TestKeepsWhatIsKnown(t *testing.T) {
	for source, want := range map[string]string{
		`"a-${aws_x.y.id}"`:                                "a-?",
		`join(",", ["a", aws_x.y.id])`:                     "a,?",
		`format("%s/b", aws_x.y.id)`:                       "?",
		`jsonencode({a = 1, b = aws_x.y.id})`:              `{"a":1,"b":"?"}`,
		`yamldecode("a: 1\nb: ${aws_x.y.id}").a`:           "1",
		`concat(["a${aws_x.y.id}"], ["b"])[0]`:             "a?",
		`reverse([["a${x.y}"], ["b${x.y}"]])[0][0]`:        "?",
		`reverse([["a${x.y}", 1], ["b${x.y}", 2]])[0][0]`:  "b?",
		`aws_x.y.on || true`:                               "true",
		`false && aws_x.y.on`:                              "false",
		`replace("a-${aws_x.y.id}", "-", "_")`:             "?",
		`try(aws_x.y.id, "fallback")`:                      "?",
		`can(aws_x.y.id)`:                                  "?",
		`length(compact([aws_x.y.id]))`:                    "?",
		`[for v in [1] : v if aws_x.y.on]`:                 "?",
		`"${timestamp()}/${uuid()}"`:                       "?/?",
		`"a:\n%{if aws_x.y.on}b%{endif}"`:                  "a:\n?",
		"<<E\na:\n%{if x.y~}\n  b: 1\n%{endif~}\nE\n":      "a:\n  ?: ?\n",
		"<<E\na:\n%{for v in x.y}\n- ${v}\n%{endfor}\nE\n": "a:\n\n- ?\n\n",
	} {
		if got, _ := evaluate(source); got.String() != strings.ReplaceAll(want, "?", text.StandIn) {
			t.Errorf("%s = %q, want %q", source, got, want)
		}
	}
}

// edited returns the source after the first old in its value has become with.
func edited(source, old, with string) (string, bool) {
	v, _ := evaluate(source)
	start := strings.Index(v.String(), old)
	edits, ok := v.Text().Edit(text.Range{Start: start, End: start + len(old)}, with)
	if !ok {
		return "", false
	}
	files, ok := text.Apply(edits)
	return files["main.tf"].Content, ok
}

func TestLocatesAndEdits(t *testing.T) {
	for _, c := range []struct{ source, old, at, with, want string }{
		{`"\"{a}\""`, `"{a}"`, `"\"{a}\""`, `{a}`, `"{a}"`},
		{`"x=a,b"`, `,`, `,`, `\,`, `"x=a\\,b"`},
		{`"\"${upper("a")}\""`, `"A"`, `"\"${upper("a")}\""`, `A`, `"${upper("a")}"`},
		{`"tag: ${1.5}"`, `1.5`, `1.5`, `"1.5"`, `"tag: \"${1.5}\""`},
		{`tostring(2)`, `2`, `2`, `two`, `tostring("two")`},
		{`lookup(merge({a = "x"}, {a = "x"}), "a")`, `x`, `"x"`, `${`, `lookup(merge({a = "x"}, {a = "$${"}), "a")`},
		{`join("", sort(["b", "a"]))`, `b`, `"b"`, `c`, `join("", sort(["c", "a"]))`},
		{"<<-E\n    a:\n      b: c\n    E\n", "b: c", "b: c", "b:\n  - c", "<<-E\n    a:\n      b:\n      - c\n    E\n"},
		{"<<-E\n\ta: 1\n\tb: 2\n\tc: 3\n\tE\n", "b: 2\n", "b: 2\n\t", "", "<<-E\n\ta: 1\n\tc: 3\n\tE\n"},
		{"<<E\n%{if true~}\n  a: 1\n%{endif}\nE\n", "  a", "  a", "b", "<<E\n%{if true~}\nb: 1\n%{endif}\nE\n"},
		{`yamlencode({a = {b = "2"}})`, `"2"`, `"2"`, `2`, `yamlencode({a = {b = 2}})`},
		{`yamlencode({a = 1, typo = 2})`, `"typo"`, `typo`, `x.y`, `yamlencode({a = 1, "x.y" = 2})`},
		{`jsonencode({a = upper("x")})`, `"X"`, `upper("x")`, `[X]`, `jsonencode({a = [upper("x")]})`},
		{`indent(2, yamlencode({a = [true]}))`, `true`, `true`, `"true"`, `indent(2, yamlencode({a = ["true"]}))`},
		{`yamlencode(yamldecode("a: 1 # one"))`, `1`, `1`, `"1"`, `yamlencode(yamldecode("a: \"1\" # one"))`},
		{`yamlencode(yamldecode("a: b # one"))`, `"b"`, `b`, `"c"`, `yamlencode(yamldecode("a: c # one"))`},
		{`yamlencode({a = 1, b = 2})`, `"a": 1`, `{a = 1, b = 2}`, `c: {a: 1}`, `yamlencode({b = 2, c = { a = 1 }})`},
	} {
		v, _ := evaluate(c.source)
		start := strings.Index(v.String(), c.old)
		if at := v.Text().Locate(text.Range{Start: start, End: start + len(c.old)}).String(); at != c.at {
			t.Errorf("in %s, %s is at %s, want %s", c.source, c.old, at, c.at)
		}
		if got, _ := edited(c.source, c.old, c.with); got != c.want {
			t.Errorf("%s becomes %s, want %s", c.source, got, c.want)
		}
	}
}

func TestEditedStringsSayWhatWasAsked(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", "世", `\`, `"`, " ", "\n", "\t", ",", "${x}", "%{x}", "\x01"}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		draw := func(label string) string { return strings.Join(pieces.Draw(t, label), "") }
		before, with, after := draw("before"), draw("with"), draw("after")
		source, ok := edited(config.Spell(before+"OLD"+after), "OLD", with)
		if got, _ := evaluate(source); !ok || got == nil || got.String() != before+with+after {
			t.Fatalf("%s does not say %q", source, before+with+after)
		}
	})
}

func TestRefusesRunaways(t *testing.T) {
	for _, source := range []string{
		`[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]`,
		`setproduct(range(1000), range(1000), range(1000))`,
		`format("%9999999999d", 1)`,
		`indent(2000000000, "a\nb")`,
		`replace(format("%1000000d", 1), " ", format("%1000000d", 1))`,
		`"%{for a in range(1000)}%{for b in range(1000)}${format("%100000d", 1)}%{endfor}%{endfor}"`,
		`templatefile("itself.tftpl", {})`,
	} {
		if _, run := evaluate(source); !run.IsExhausted() {
			t.Errorf("%s hits no limit", source)
		}
	}
}

func TestDerivedSecretsAreSecret(t *testing.T) {
	_, run := evaluate(`base64encode("user:${sensitive("hunter2")}")`)
	var got []string
	for _, secret := range run.Secrets {
		got = append(got, secret.String())
	}
	if want := "hunter2 dXNlcjpodW50ZXIy"; strings.Join(got, " ") != want {
		t.Errorf("secrets are %q, want %s", got, want)
	}
}

func TestEveryFunctionSurvivesAnyArguments(t *testing.T) {
	names := slices.Sorted(maps.Keys(builtins))
	argument := rapid.SampledFrom([]string{
		`null`, `tostring(null)`, `x.y`, `"a${x.y}"`, `""`, `"%s"`, `-1`, `1.5`, `1/0`, `true`, `[]`, `{}`, `[null]`, `[x.y, "a"]`,
		`[[1], {a = null}]`, `{a = x.y, b = [1]}`, `toset(["a", null])`, `toset([{a = x.y}])`, `tomap({a = "b"})`, `sensitive(["s"])`,
	})
	rapid.Check(t, func(t *rapid.T) {
		arguments := strings.Join(rapid.SliceOfN(argument, 0, 3).Draw(t, "arguments"), ", ")
		for _, name := range names {
			if v, _ := evaluate("yamlencode([" + name + "(" + arguments + ")])"); v.String() == "" {
				t.Fatalf("%s(%s) has no text", name, arguments)
			}
		}
	})
}

func FuzzEval(f *testing.F) {
	for _, c := range terraformCases() {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, source string) {
		if strings.Contains(source, "file") {
			t.Skip("it would read the machine's files")
		}
		v, _ := evaluate("yamlencode([" + source + "\n])")
		if v == nil {
			return
		}
		for i := range min(len(v.String()), 200) {
			r := text.Range{Start: i, End: i + 1}
			if at := v.Text().Locate(r); at.File == nil || at.Start > at.End || at.End > len(at.File.Content) {
				t.Fatalf("byte %d of %q is at %v", i, v, at.Range)
			}
			v.Text().Edit(r, "x")
		}
	})
}
