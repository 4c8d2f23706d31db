package check_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// declarations each give the example chart a misspelt key.
var declarations = []struct{ file, content string }{
	{"helmfile.yaml.gotmpl", `environments:
  prod: {values: [{n: 2}]}
---
templates:
  base: {namespace: "süd"}
releases:
  - name: web-{{ .Environment.Name }}
    chart: ./app
    inherit: [{template: base}]
    set: [{name: image.tag, value: "a,b"}]
    values:
      - replicaCont: {{ .Values | get "n" 1 }}
`},
	{"terragrunt.hcl", "terraform {\n  source = \".//module\"\n}\nlocals {\n  n = 2\n}\ninputs = {\n  values = { replicaCont = local.n }\n}\n"},
	{"kustomization.yaml", "helmGlobals: {chartHome: .}\nhelmCharts:\n  - name: app\n    valuesInline:\n      replicaCont: 2\n"},
	{"k3s.yaml", "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: web}\nspec:\n  repo: https://charts.example.com\n  chart: app\n  valuesContent: |\n    replicaCont: 2\n"},
	{"values-prod.yaml", "# helmvet:chart ./app\nimage: {tag: v1}\nextraEnv:\n  - name: A\nreplicaCont: 2\n"},
}

// enterProject moves to a folder with the example chart, and with each of the declarations empty.
func enterProject(tb testing.TB) {
	tb.Helper()
	const module = "variable \"values\" { type = any }\nresource \"helm_release\" \"web\" {\n  name = \"web\"\n  chart = \"${path.module}/../app\"\n  values = [yamlencode(var.values)]\n}\n"
	folder := tb.TempDir()
	err := os.CopyFS(folder+"/app", os.DirFS("../../testdata/app"))
	tb.Chdir(folder)
	err = errors.Join(err, os.Mkdir("module", 0o755), os.WriteFile("module/main.tf", []byte(module), 0o644), os.WriteFile(".helmvet.yaml", []byte("charts: {app: app}"), 0o644))
	for _, d := range declarations {
		err = errors.Join(err, os.WriteFile(d.file, nil, 0o644))
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func withUnsaved(file, content string) check.Options {
	return check.Options{Arguments: []string{file}, Unsaved: map[string][]byte{file: []byte(content)}}
}

func TestAFileAsPeopleSaveItGivesTheSameFindingOrNamesTheCause(t *testing.T) {
	enterProject(t)
	forms := map[string]func(string) string{
		"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-8":    func(s string) string { return "\ufeff" + s },
		"line end": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	}
	for _, d := range declarations {
		findings := func(content string) (all string) {
			result, err := check.Run(t.Context(), withUnsaved(d.file, content))
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range result.Findings {
				if f.Severity != "info" {
					all += fmt.Sprintln(f.Location, f.Message)
				}
			}
			return all
		}
		want := findings(d.content)
		if !strings.Contains(want, "did you mean replicaCount") {
			t.Errorf("%s gives %q", d.file, want)
		}
		for name, save := range forms {
			if got := findings(save(d.content)); got != want && !strings.Contains(got, name) {
				t.Errorf("%s with %s gives %q, want %q", d.file, name, got, want)
			}
		}
	}
}

// requireNoText fails the test for an error of a run, unless the input is not text.
func requireNoText(t *testing.T, stored []byte, err error) {
	t.Helper()
	if _, decodeErr := text.Decode("", stored); decodeErr == nil {
		t.Errorf("%q ends the run: %v", stored, err)
	}
}

// FuzzDeclarations checks that no text ends a check or a question at the cursor, and that each finding has a place in it.
func FuzzDeclarations(f *testing.F) {
	for i, d := range declarations {
		f.Add(uint8(i), d.content, uint8(4), uint8(8))
	}
	f.Add(uint8(0), "\xff", uint8(1), uint8(8))
	var session check.Session
	revision := 0
	f.Fuzz(func(t *testing.T, which uint8, content string, line, column uint8) {
		enterProject(t)
		file := declarations[int(which)%len(declarations)].file
		result, err := session.Run(t.Context(), withUnsaved(file, content))
		if err != nil {
			requireNoText(t, []byte(content), err)
			return
		}
		for _, finding := range result.Findings {
			if finding.Message == "" || finding.Location.File == file && finding.Location.Line > strings.Count(content, "\n")+strings.Count(content, "\r")+1 {
				t.Errorf("it finds %+v", finding)
			}
		}
		revision++
		at := check.Cursor{File: file, Line: int(line), Column: int(column), Revision: revision}
		_, completeErr := session.Complete(t.Context(), withUnsaved(file, content), at)
		_, describeErr := session.Describe(t.Context(), withUnsaved(file, content), at)
		if err := errors.Join(completeErr, describeErr); err != nil {
			t.Error(err)
		}
	})
}
