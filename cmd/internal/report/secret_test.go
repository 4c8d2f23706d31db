package report

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/check"
)

// A hidingPlace is a way to give a chart a secret.
type hidingPlace struct {
	// values is YAML with %s for the secret, key is what to trace, and read is how a template gets the text.
	values, key, read string
	// isNameless says that only its way into a Secret tells that it is one.
	isNameless bool
}

var hidingPlaces = []hidingPlace{
	{values: `db: {password: "%s"}`, key: "db", read: ".Values.db.password"},
	{values: `secrets: {db: {url: "%s"}}`, key: "secrets.db.url", read: ".Values.secrets.db.url"},
	{values: `passwords: {admin: "%s"}`, key: "passwords", read: ".Values.passwords.admin"},
	{values: `apiKeys: ["%s"]`, key: "apiKeys[0]", read: "first .Values.apiKeys"},
	{values: `env: [{name: API_TOKEN, value: "%s"}]`, key: "env[0].value", read: "(first .Values.env).value"},
	{values: `args: [--token, "%s"]`, key: "args[1]", read: "last .Values.args"},
	{values: `url: "postgres://app:%s@db/app"`, key: "url", read: ".Values.url"},
	{values: `conf: "port 6379\nrequirepass %s\n"`, key: "conf", read: ".Values.conf"},
	{values: `conf: "<user>app</user><password>%s</password>"`, key: "conf", read: ".Values.conf"},
	{values: `pin: "%s"`, key: "pin", read: ".Values.pin", isNameless: true},
	{values: `door: {codes: ["%s"]}`, key: "door", read: "first .Values.door.codes", isNameless: true},
}

// disguises are what a template may do to a text.
var disguises = []string{
	"b64enc", "b32enc", "toJson", "toYaml", "urlquery", "upper", "title", "swapcase", "trunc 40", "sha256sum", "quote",
	`printf "%s-x"`, `printf "user:%s"`, `splitList "-" | last`, `replace "-" " "`,
	`list "a" | toJson`, `dict "a" | toJson`,
}

// outlets are the objects that may show a text, which is the dot.
var outlets = []string{
	"kind: ConfigMap\nmetadata: {name: %s}\ndata:\n  field: {{ quote . }}",
	"kind: ConfigMap\nmetadata: {name: %s}\ndata:\n  file: |\n    mode=plain{{ nindent 4 . }}",
	"kind: ConfigMap\nmetadata:\n  name: %s\n  annotations: {{ dict \"note\" . | toYaml | nindent 4 }}",
	"kind: Pod\nmetadata: {name: %s}\nspec:\n  containers: [{name: a, image: a, args: [run, {{ quote . }}]}]",
}

// secretShapes have a for a letter and 9 for a digit.
var secretShapes = []string{"aaaaaaaaaa", "aaa9aa9a9aaa", "aa9-aaaa9a-aaaa", "aa&aaaa99!aa", "aa9aa"}

// A secretCase is a repository with one release, whose secret and host have changed since its last commit.
type secretCase struct {
	hidingPlace
	// source is the file that has the secret.
	source    string
	shape     string
	templates map[string]string
	// refusal is how a failing release repeats the secret.
	refusal string
}

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

func newSecretCase(random *rand.Rand) secretCase {
	c := secretCase{
		hidingPlace: pick(random, hidingPlaces), shape: pick(random, secretShapes), templates: map[string]string{},
	}
	c.source = pick(random, []string{"prod.yaml", "prod.yaml", "app/values.yaml"})
	disguised := func() string {
		pipeline := []string{c.read}
		for range random.IntN(3) {
			pipeline = append(pipeline, pick(random, disguises))
		}
		return strings.Join(pipeline, " | ")
	}
	inSecret := disguised()
	if c.isNameless {
		inSecret = c.read // A part of a Secret that is also printed as it is counts as public.
	}
	c.templates["secret"] = "kind: Secret\nmetadata: {name: a}\ndata:\n  scheme: {{ b64enc .Values.scheme }}\n" +
		"  target: {{ b64enc .Values.target }}\n  login: {{ " + inSecret + " | b64enc }}"
	for i := range 1 + random.IntN(3) {
		name := fmt.Sprint("outlet", i)
		c.templates[name] = "{{ with " + disguised() + " }}\n" + fmt.Sprintf(pick(random, outlets), name) +
			"\n{{ end }}"
	}
	c.templates["service"] = "kind: Service\nmetadata: {name: a, annotations: {host: {{ .Values.host }}}}\n" +
		"spec: {ports: [{name: {{ .Values.portName }}, port: 80}]}"
	c.refusal = pick(random, []string{
		`{{ fail (printf "%s has expired" (` + disguised() + `)) }}`,
		"kind: ConfigMap\nmetadata: {name: b}\ndata:\n  a: {{ " + disguised() +
			" | quote }}\n  b: {{ .Values.broken }}",
	})
	return c
}

func (c secretCase) write(t *testing.T, random *rand.Rand, host string) {
	t.Helper()
	secret := strings.Map(func(char rune) rune {
		if class := map[rune]string{'a': "ghijklmopqsuvwxyz", '9': "123456789"}[char]; class != "" {
			return rune(pick(random, []byte(class)))
		}
		return char
	}, c.shape)
	files := map[string]string{
		".helmvet.yaml":             "releases: [{name: a, chart: app, values: [prod.yaml]}]",
		"app/Chart.yaml":            "{apiVersion: v2, name: app, version: 1.0.0}",
		"app/values.yaml":           "broken: \"\"\n",
		"app/templates/broken.yaml": "{{ if .Values.broken }}\napiVersion: v1\n" + c.refusal + "\n{{ end }}",
		"prod.yaml":                 fmt.Sprintf("scheme: http\nportName: http\ntarget: %s\nhost: %[1]s\n", host),
		"broken.yaml":               `broken: "a: b"`,
	}
	files[c.source] += fmt.Sprintf(c.values, secret) + "\n"
	for name, template := range c.templates {
		files["app/templates/"+name+".yaml"] = "apiVersion: v1\n" + template + "\n"
	}
	for name, content := range files {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
}

// outputs returns what each command prints in all its formats, with secrets that are drawn by random.
func (c secretCase) outputs(t *testing.T, random *rand.Rand) map[string]string {
	t.Helper()
	t.Chdir(t.TempDir())
	c.write(t, random, "old.example.com")
	for _, command := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"} {
		if output, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", command, err, output)
		}
	}
	c.write(t, random, "shop.example.com")

	ctx, session := t.Context(), &check.Session{}
	values, valuesErr := session.Values(ctx, check.Options{}, true)
	rendering, renderErr := session.Render(ctx, check.Options{})
	changes, changesErr := session.Changes(ctx, check.Options{Since: "HEAD"})
	traces, traceErr := session.Trace(ctx, check.Options{}, c.key)
	result, lintErr := session.Run(ctx, check.Options{
		Arguments: []string{"app", "-f", "prod.yaml", "-f", "broken.yaml"},
	})
	if err := errors.Join(valuesErr, renderErr, changesErr, traceErr, lintErr); err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{"values": values.YAML, "render": rendering.Text}
	var out bytes.Buffer
	keep := func(command string) {
		outputs[command] += out.String()
		out.Reset()
	}
	JSON(&out, values)
	keep("values")
	JSON(&out, rendering)
	keep("render")
	ChangesText(&out, changes, true)
	ChangesMarkdown(&out, changes, false)
	ChangesJSON(&out, changes)
	keep("changes")
	TraceText(&out, traces, false)
	JSON(&out, struct{ Traces []check.KeyTrace }{traces})
	keep("trace")
	for _, format := range Formats() {
		format.Print(&out, &Report{Result: *result, Verbose: true})
	}
	keep("lint")
	return outputs
}

// No output tells anything of a secret if it is the same for another secret.
func TestNoOutputDependsOnASecret(t *testing.T) {
	// The text of these is in a Secret too, but they are not.
	ordinary := map[string][]string{
		"values": {"portName: http #", "host: shop.example.com #"},
		"render": {
			"{host: shop.example.com}}\nspec: {ports: [{name: http, port: 80}]}",
			"metadata: {name: a, annotations",
		},
		"changes": {"annotations.host: old.example.com → shop.example.com"},
		"trace":   {"← wins"},
		"lint":    {"error"},
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 100 {
		c := newSecretCase(random)
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			first, second := c.outputs(t, random), c.outputs(t, random)
			for command, output := range first {
				lines, others := strings.Split(output, "\n"), strings.Split(second[command], "\n")
				for i, line := range lines {
					if other := others[min(i, len(others)-1)]; line != other {
						t.Fatalf("%s prints\n%s\nand with another secret\n%s\nfor %+v", command, line, other, c)
					}
				}
				for _, want := range ordinary[command] {
					if !strings.Contains(output, want) {
						t.Fatalf("%s does not print %q in\n%s\nfor %+v", command, want, output, c)
					}
				}
			}
		})
	}
}
