package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint/check"
)

// client returns a function that runs a real program with an empty home. Only
// .ci/run insists that it is there.
func client(t *testing.T, program string) func(arguments ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("HELMVET_REQUIRE_CLIENTS") == "" {
		t.Skip(err)
	}
	environment := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "HELMFILE_UPGRADE_NOTICE_DISABLED=1"}
	return func(arguments ...string) (string, error) {
		var complaints strings.Builder
		cmd := exec.CommandContext(t.Context(), program, arguments...)
		cmd.Env, cmd.Stderr = environment, &complaints
		output, err := cmd.Output()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, &complaints)
		}
		return string(output), err
	}
}

func TestAgreesWithRealHelm(t *testing.T) {
	for _, program := range []string{"helm3", "helm4"} {
		t.Run(program, func(t *testing.T) {
			run := client(t, program)
			version, err := run("version", "--template", "{{.Version}}")
			if err != nil {
				t.Fatal(err)
			}
			enterUmbrella(t, allValues)
			session := &check.Session{}
			for seed := range 200 {
				overrides := overrideLists.Example(seed)
				arguments, _, _ := spellOverrides(t, overrides)
				want, helmErr := run(append([]string{"template"}, arguments...)...)
				got, fails := verdictOf(t, session, check.Options{Arguments: arguments, HelmVersion: version})
				if fails != (helmErr != nil) || !fails && !slices.Equal(strings.Fields(got), strings.Fields(want)) {
					t.Errorf("%q\nfails: %t, and renders as %s\n Helm: %v %s", overrides, fails, got, helmErr, want)
				}
			}
		})
	}
}

// dump is a chart that prints its values on one line.
const dump = `
-- dump/Chart.yaml --
{apiVersion: v2, name: dump, version: 1.0.0}
-- dump/values.yaml --
a: {x: default}
-- dump/templates/values.yaml --
apiVersion: example.com/v1
kind: Thing
values: {{ toJson (dict .Release.Name .Values) }}
`

// helmfileProjects gives projects with a child, in which values take every way to the releases r0 to r3.
var helmfileProjects = rapid.Custom(func(t *rapid.T) string {
	scalar := func() string {
		return oneOf(t, "word", "no", "on", "true", `"true"`, "1", `"1"`, "1.10", "0755", "1e3", "1000000", "'a,b'", "2024-01-02", "[p, q]", "{x: 1}")
	}
	entries := func(value func() string) string {
		return fmt.Sprintf("{%s: %s, %s: {%s: %s}}", oneOf(t, "b", "c"), value(), oneOf(t, "a", "d"), oneOf(t, "x", "z"), value())
	}
	orNull := func() string { return oneOf(t, scalar(), scalar(), scalar(), "null") }
	state := func() string { return fmt.Sprintf("{s: %s, m: {%s: %s}}", scalar(), oneOf(t, "k", "l"), scalar()) }
	action := func() string {
		return oneOf(t, "{{ .Values.s | toJson }}", "{{ .Values.s | quote }}", "{{ .Values.m | toJson }}", `{{ .Values | get "m.k" "none" | toJson }}`,
			"{{ .Environment.Name }}", "{{ .Release.Name }}", "{{ if .Values.s }}set{{ else }}unset{{ end }}")
	}
	var p strings.Builder
	fmt.Fprintf(&p, "-- helmfile.yaml --\nenvironments: {prod: {}}\n---\nhelmfiles:\n  - path: child.yaml.gotmpl\n    values: [%s]\n", oneOf(t, "", state()))
	fmt.Fprintf(&p, "-- prod.yaml --\n%s\n-- base.yaml --\nvalues: [%s]\n", state(), state())
	fmt.Fprintf(&p, "-- child.yaml.gotmpl --\nbases: [base.yaml]\nenvironments:\n  prod: {values: [%s]}\n---\n", oneOf(t, "prod.yaml", "prod.yaml, "+state()))
	fmt.Fprintf(&p, "templates:\n  shared: {chart: ./dump, values: [%s]}\nreleases:\n", entries(orNull))
	var files strings.Builder
	for i := range 4 {
		fmt.Fprintf(&files, "-- %d.yaml --\n%s\n-- %[1]d.yaml.gotmpl --\n%[3]s\n", i, entries(orNull), entries(action))
		choices := []string{fmt.Sprint(i, ".yaml"), fmt.Sprint(i, ".yaml.gotmpl"), entries(orNull), "{e: {{ .Values.s | toJson }} }"}
		fmt.Fprintf(&p, "  - name: r%d\n    %s\n    values: [%s, %s]\n", i, oneOf(t, "chart: ./dump", "inherit: [{template: shared}]"), oneOf(t, choices...), oneOf(t, choices...))
		fmt.Fprintf(&p, "    %s: [{name: %s, %s}]\n", oneOf(t, "set", "setString"), oneOf(t, "f", "a.x", "'g[0]'", `h\.i`),
			oneOf(t, "value: word", "value: 1.10", "value: 'a,b'", "value: '{a}'", "value: no", "value: 7", "value: true", "values: [p, 'q,r']"))
	}
	return p.String() + files.String()
})

func TestAgreesWithRealHelmfile(t *testing.T) {
	run := client(t, "helmfile")
	version, err := client(t, "helm3")("version", "--template", "{{.Version}}")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range 25 {
		project := helmfileProjects.Example(seed)
		t.Chdir(t.TempDir())
		if err := txtar.Write(txtar.Parse([]byte(dump+project)), "."); err != nil {
			t.Fatal(err)
		}
		want, err := run("--helm-binary", "helm3", "--environment", "prod", "template", "--skip-deps")
		if err != nil {
			t.Fatalf("%s\n%v", project, err)
		}
		for i := range 4 {
			rendering, err := new(check.Session).Render(t.Context(), check.Options{Release: fmt.Sprintf("r%d@prod", i), HelmVersion: version})
			// Each release prints one line of values, which starts with its name.
			ownLine := fmt.Sprintf(`values: {"r%d":`, i)
			isRendered := err == nil && rendering.Failure == nil && strings.Contains(rendering.Text, ownLine)
			if !isRendered || !strings.Contains(want, rendering.Text) {
				t.Errorf("%s\nr%d renders as %+v, %v\nhelmfile: %s", project, i, rendering, err, want)
			}
		}
	}
}
