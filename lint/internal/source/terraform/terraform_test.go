package terraform

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// read returns what the root module of one unsaved file holds.
func read(name, content string) source.Found {
	snapshot := workspace.New([]*text.File{{Path: name, Content: content}})
	repository := &source.Repository{
		Root: ".", Files: []string{name}, Snapshot: snapshot,
		Ignored: func(string) bool { return false },
	}
	for _, unit := range Find(repository) {
		return unit(snapshot)
	}
	return source.Found{}
}

func resource(arguments string) string {
	return "resource \"helm_release\" \"app\" {\n" + arguments + "\n}\n"
}

func TestFindsChartsAsTheProviderDoes(t *testing.T) {
	for _, c := range [][3]string{
		{"https://charts.example.com", "web", "https://charts.example.com/web 1.2.3"},
		{"oci://registry.example.com/charts/", "web", "oci://registry.example.com/charts/web 1.2.3"},
		{"", "oci://registry.example.com/charts/web", "oci://registry.example.com/charts/web 1.2.3"},
		{"stable", "web", "stable/web 1.2.3"},
		{"ignored", "stable/web", "stable/web 1.2.3"},
		{"./charts", "web", "charts/web"},
		{"https://charts.example.com", "config", "config"}, // This folder exists.
	} {
		found := read("main.tf", resource(fmt.Sprintf("repository = %q\nchart = %q\nversion = \"1.2.3\"", c[0], c[1])))
		if got := found.Releases[0].Chart.String(); got != c[2] {
			t.Errorf("%s in %q is %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestGluesEntriesAsTheProviderDoes(t *testing.T) {
	for arguments, want := range map[string]string{
		`set = [{ name = "a", value = 1.10 }, { name = "b", value = 007, type = "string" }]`: "--set a=1.1; --set-string b=7",
		`set_list = [{ name = "a", value = ["x", "", null, 1] }]`:                            "--set a={x,,1}",
		"set_list {\nname = \"a\"\nvalue = [\"x\", \"\"]\n}":                                 "--set a={x}",
		`set = [{ name = "a[0].b", value = "x==" }, { name = "c", value = "1,d[0].e=" }]`:    "--set a[0].b=x==; --set c=1,d[0].e=,",
		`set_list = [{ name = "a", value = [] }]`:                                            "--set a={}",
		`set = [{ name = "a", value = "[1]", type = "literal" }]`:                            "--values a: [1]",
	} {
		var got []string
		for _, layer := range read("main.tf", resource(arguments)).Releases[0].Layers {
			got = append(got, fmt.Sprint(layer.Syntax, " ", layer.Text))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s gives %q, want %s", arguments, got, want)
		}
	}
}

func TestRefusesDeepNesting(t *testing.T) {
	for name, content := range map[string]string{
		"brackets.tf":  resource("values = " + strings.Repeat("[", 50_000)),
		"operators.tf": resource("wait = " + strings.Repeat("!", 50_000) + "true"),
		"ternaries.tf": resource("wait = " + strings.Repeat("a?b:", 60_000) + "c"),
		"splats.tf":    resource("wait = a" + strings.Repeat("[*]", 60_000)),
		"deep.tf.json": `{"helm": ` + strings.Repeat("[", 50_000),
	} {
		if problems := read(name, content).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "dep") && problems[0].Rule != rule.LimitExceeded {
			t.Errorf("%s gives %v", name, problems)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(resource("chart = \"./x\"\ncount = 2\nset = [{ name = \"a\", value = [count.index], typ = 1 }]\nset_wo = [{}]"), false)
	f.Add(resource("dynamic \"set\" {\nfor_each = {a = 1}\ncontent {\nname = set.key\nvalue = var.v\n}\n}")+`variable "v" { type = list(any) }`, false)
	f.Add("provider \"helm\" {\nversion = \"3.1.0\"\nhome = 1\nkubernetes {\ntoken = 1\nusername = 2\n}\n}\nmodule \"m\" {}", false)
	f.Add(`{"resource": {"helm_release": {"a": {"chart": "x", "values": ["a: ${1}"], "set": {"name": "a"}}}}}`, true)
	f.Fuzz(func(t *testing.T, content string, isJSON bool) {
		if strings.Contains(content, "file") || strings.Contains(content, "..") {
			t.Skip("it would read the machine's files")
		}
		name := "main.tf"
		if isJSON {
			name += ".json"
		}
		found := read(name, content)
		for _, release := range found.Releases {
			found.Problems = append(found.Problems, release.Problems...)
		}
		for _, p := range found.Problems {
			if p.At.File == nil || p.At.Start > p.At.End || p.At.End > len(content) {
				t.Fatalf("%q is at %v", p.Message, p.At.Range)
			}
		}
	})
}

func BenchmarkReleases(b *testing.B) {
	content := resource(`count = 1000
		name = "app-${count.index}"
		chart = "./app"
		values = [yamlencode({ image = { tag = "v${count.index}" } })]
		set = [for name, value in { a = 1, b = true } : { name = name, value = value }]`)
	for b.Loop() {
		read("main.tf", content)
	}
}
