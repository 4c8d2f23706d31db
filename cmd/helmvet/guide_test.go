package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/txtar"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

const guideChart = `
-- Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- values.yaml --
# -- How the pods are started.
mode: plain
image:
  ## @param image.tag The tag to pull
  tag: stable
  debug: false # Adds a shell.
hosts: [{name: example.com}]
adminPassword: swordfish
-- values.schema.json --
{"properties": {"size": {"description": "A preset.", "type": "string", "enum": ["small", "1.10"]}}}
-- templates/map.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  clustered: {{ eq .Values.mode "cluster" | quote }}
  image: {{ print .Values.image.registry .Values.image.tag | quote }}
  motd: {{ tpl (.Values.motd | default "") . | quote }}
-- charts/db/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- charts/db/values.yaml --
# The port to listen on.
port: 5432
`

func startGuide(t *testing.T, flags ...string) *editor {
	t.Helper()
	chart := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(guideChart)), chart); err != nil {
		t.Fatal(err)
	}
	return startEditor(t, chart, flags...)
}

// open opens another file, which the editor's methods are about from then on.
func (e *editor) open(name string) {
	e.check(os.WriteFile(filepath.Join(e.root, name), nil, 0o666))
	e.uri = fileURI(filepath.Join(e.root, name))
	e.notify("textDocument/didOpen", `{"textDocument": {"uri": %q, "version": %d, "text": ""}}`, e.uri, e.version)
}

// ask types a text, and makes a request at the ‸ in it.
func (e *editor) ask(method, text string, answer any) {
	e.Helper()
	before, after, _ := strings.Cut(text, "‸")
	e.edit(before + after)
	column := len(utf16.Encode([]rune(before[strings.LastIndex(before, "\n")+1:])))
	at := fmt.Sprintf(`{"textDocument": {"uri": %q}, "position": {"line": %d, "character": %d}}`, e.uri, strings.Count(before, "\n"), column)
	e.check(e.conn.Call(context.Background(), "textDocument/"+method, json.RawMessage(at), answer))
}

func (e *editor) complete(text string) string {
	e.Helper()
	var items []struct{ TextEdit struct{ NewText string } }
	e.ask("completion", text, &items)
	var texts []string
	for _, item := range items {
		texts = append(texts, item.TextEdit.NewText)
	}
	return strings.Join(texts, "|")
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	e := startGuide(t)
	for text, want := range map[string]string{
		"‸":                                   "adminPassword: |db: |hosts: |image: |mode: |motd: |size: ",
		"image:\n  tag: v1\n  ‸\nmode: x":     "debug: |registry: ",
		"\ufeffimage:\r\n  ta‸\r\nmode: x":    "debug: |registry: |tag: ",
		"image:\n  ta‸g: v1":                  "debug|registry|tag",
		"image: {tag: 😀, d‸}":                 "debug: |registry: ",
		"db:\n  p‸":                           "port: ",
		"hosts:\n  - name: a\n  - n‸":         "name: ",
		"mode\nimage:\n  ‸\nsize: [\n":        "debug: |registry: |tag: ",
		"image:\n  tag\n  ‸":                  "debug: |registry: |tag: ",
		"image:\n  debug: ‸":                  "true|false",
		"mode: cl‸":                           "cluster|plain",
		"size:‸":                              ` small| "1.10"`,
		"adminPassword: ‸":                    "",
		"# a comment ‸":                       "",
		"motd: |\n  some ‸\nunheard:\n  of: ": "",
	} {
		if got := e.complete(text); got != want {
			t.Errorf("in %q it offers %q, want %q", text, got, want)
		}
	}
}

func TestCompletionInInlineValues(t *testing.T) {
	t.Parallel()
	e := startGuide(t)
	const application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n  destination: {namespace: a}\n  source:\n    repoURL: https://example.com/a.git\n    path: chart\n    helm:\n"
	for name, text := range map[string]string{
		"object.yaml": application + "      valuesObject:\n        db:\n          po‸\n",
		"string.yaml": application + "      values: |\n        mode\n        db:\n          po‸\n",
		"flux.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n" +
			"  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}\n  values:\n    db:\n      po‸\n",
		"helmfile.yaml.gotmpl": "releases:\n  - name: {{ \"a\" }}\n    chart: ./chart\n    values:\n      - db:\n          po‸\n",
	} {
		if e.open(name); e.complete(text) != "port: " {
			t.Errorf("in %s it offers %q", name, e.complete(text))
		}
	}
}

func TestNoRequestWaitsForACheck(t *testing.T) {
	t.Parallel()
	e := startGuide(t, "--timeout=1h")
	if got := e.complete(runaway + "\ndb: {‸}"); got != "port: " {
		t.Errorf("it offers %q", got)
	}
	var actions []struct{}
	e.ask("codeAction", runaway+"‸", &actions)
}

func TestHoverStartsWithWhatTheChartSays(t *testing.T) {
	t.Parallel()
	e := startGuide(t)
	for text, want := range map[string]string{
		"mo‸de: x":                "mode: a string, by default \"plain\"\n\nHow the pods are started.\n```\n\n---\n\n```text\nmode in release web is a string",
		"image: {t‸ag: x}":        "The tag to pull",
		"image: {de‸bug: true}":   "Adds a shell.",
		"si‸ze: small":            "size: a string\n\nA preset.",
		"oops\ndb:\n  po‸rt: 1":   "by default 5432\n\nThe port to listen on.",
		"admin‸Password: hunter2": `by default "***"`,
	} {
		var hover struct{ Contents struct{ Value string } }
		if e.ask("hover", text, &hover); !strings.Contains(hover.Contents.Value, want) {
			t.Errorf("in %q it shows %q, want %q", text, hover.Contents.Value, want)
		}
	}
}

// lineAt returns the text of the first line that a request leads to.
func (e *editor) lineAt(method, text string) string {
	e.Helper()
	var locations []struct {
		URI   string
		Range struct{ Start struct{ Line int } }
	}
	if e.ask(method, text, &locations); len(locations) == 0 {
		return ""
	}
	address, err := url.Parse(locations[0].URI)
	e.check(err)
	content, err := os.ReadFile(address.Path)
	e.check(err)
	return strings.TrimSpace(strings.Split(string(content), "\n")[locations[0].Range.Start.Line])
}

func TestGoingToTheChart(t *testing.T) {
	t.Parallel()
	e := startGuide(t)
	chart, err := loader.Load(filepath.Join(e.root, "chart"))
	e.check(err)
	_, err = chartutil.Save(chart, e.root)
	e.check(err)
	e.open("other.yaml")
	for _, path := range []string{"chart", "web-1.0.0.tgz"} {
		e.notify("textDocument/didSave", `{"textDocument": {"uri": %q}}`, e.uri)
		for _, c := range [][3]string{
			{"definition", "db: {po‸rt: 1}", "port: 5432"},
			{"definition", "mo‸td: hello", "motd: {{ tpl"},
			{"references", "mo‸de: x", "clustered: {{ eq"},
		} {
			if got := e.lineAt(c[0], "# helmvet:chart ./"+path+"\n"+c[1]); !strings.HasPrefix(got, c[2]) {
				t.Errorf("the %s of %q in %s is %q", c[0], c[1], path, got)
			}
		}
	}
}

func TestAFileThatNoReleaseReadsGetsAHint(t *testing.T) {
	t.Parallel()
	e := startGuide(t)
	e.open("values-test.yaml")
	e.edit("unheard: of")
	e.expect("# helmvet:chart")
}

// BenchmarkCompletion measures the time from a keystroke to the keys beside -key, while checks run.
func BenchmarkCompletion(b *testing.B) {
	e, keys := startEditor(b, *benchChart), strings.Split(*benchKey, ".")
	var parents strings.Builder
	for depth, key := range keys[:len(keys)-1] {
		fmt.Fprintf(&parents, "%s:\n%s", key, strings.Repeat("  ", depth+1))
	}
	text := parents.String()
	e.complete(text + "‸")
	for b.Loop() {
		if got := e.complete(fmt.Sprint(text, "r", e.version, "‸")); !strings.Contains(got, keys[len(keys)-1]) {
			b.Fatalf("it offers %q", got)
		}
	}
}
