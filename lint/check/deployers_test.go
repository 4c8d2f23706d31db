package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func enterFiles(t *testing.T, project string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(project)), "."); err != nil {
		t.Fatal(err)
	}
}

// hasError reports whether helmvet fails the working folder.
func hasError(t *testing.T, helmVersion string) bool {
	t.Helper()
	result, err := new(check.Session).Run(t.Context(), check.Options{HelmVersion: helmVersion})
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Severity == lint.Error })
}

// kustomizations gives one entry of helmCharts, for a chart that prints its name and values in base64.
var kustomizations = rapid.Custom(func(t *rapid.T) string {
	scalar := func() string {
		return oneOf(t, "word", `"word"`, "no", "true", `"true"`, "8080", `"1"`, "1.10", "0755", "1000000", "null", "[p]", "''")
	}
	file := func() string {
		return oneOf(t,
			fmt.Sprintf("a: {%s: %s}\nb: %s", oneOf(t, "x", "z"), scalar(), scalar()),
			fmt.Sprintf("b: %s\nc: %s", scalar(), scalar()),
			fmt.Sprintf("a:\n  x: &same %s\nc: *same", scalar()),
			fmt.Sprintf("a:\n  z: %s", scalar()))
	}
	return fmt.Sprintf(`
-- kustomization.yaml --
helmCharts:
  - name: dump
    %s
    %s
    %s
    %s
    %s: {%s: %s, a: {x: %s}}
-- one.yaml --
%s
-- two.yaml --
%s
-- charts/dump/Chart.yaml --
{apiVersion: v2, name: dump, version: 1.0.0}
-- charts/dump/values.yaml --
%s
-- charts/dump/templates/values.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: dump}
data:
  values: {{ toJson (dict .Release.Name .Values) | b64enc }}
`, oneOf(t, "", "releaseName: web", "nameTemplate: web"), oneOf(t, "", "valuesFile: one.yaml"),
		oneOf(t, "", "", "valuesMerge: merge", "valuesMerge: replace"),
		oneOf(t, "", "", "additionalValuesFiles: [two.yaml]", "includeCRDs: true", "skipTests: 1", "valueFile: two.yaml"),
		oneOf(t, "valuesInline", "valuesInLine"), oneOf(t, "b", "c"), scalar(), scalar(), oneOf(t, file(), file(), file(), "# Nothing yet."), file(), file())
})

func TestAgreesWithRealKustomize(t *testing.T) {
	run := client(t, "kustomize")
	version, err := client(t, "helm3")("version", "--template", "{{.Version}}")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range 60 {
		project := kustomizations.Example(seed)
		enterFiles(t, project)
		want, refusal := run("build", "--enable-helm", "--helm-command", "helm3", ".")
		if fails := hasError(t, version); fails != (refusal != nil) {
			t.Errorf("%s\nfails: %t\nkustomize: %v", project, fails, refusal)
		}
		if refusal != nil {
			continue
		}
		rendering, err := new(check.Session).Render(t.Context(), check.Options{HelmVersion: version})
		_, line, _ := strings.Cut(want, "values: ")
		if line, _, _ = strings.Cut(line, "\n"); err != nil || line == "" || !strings.Contains(rendering.Text, line+"\n") {
			t.Errorf("%s\nrenders as %+v, %v\nkustomize: %s", project, rendering, err, want)
		}
	}
}

// stateFiles gives a state file that may have a mistake in its fields or among its releases.
var stateFiles = rapid.Custom(func(t *rapid.T) string {
	field := func() string {
		return oneOf(t, "wait: true", "wait: yes", `wait: "true"`, "timeout: 300", "timeout: 5m", "value: [{b: 1}]", "values: {b: 1}",
			"values: [{b: 1}]", "version: 1.0", "needs: [db]", "needs: [data/db]", "needs: [cache]", "set: [{name: b, vaule: 1}]", "labels: {a: 1}")
	}
	return fmt.Sprintf("-- helmfile.yaml --\n%sreleases:\n  - {name: db, chart: ./dump, %s}\n  - {name: %s, chart: ./dump, %s}\n",
		oneOf(t, "", "", "", "\ufeff", "helmDefaults: {timeout: 60}\n", "\ufeffhelmDefaults: {wait: true}\n"),
		oneOf(t, "namespace: data", "wait: true"), oneOf(t, "web", "web", "web", "db"), field())
})

func TestVerdictAgreesWithRealHelmfile(t *testing.T) {
	run := client(t, "helmfile")
	client(t, "helm3")
	for seed := range 40 {
		project := stateFiles.Example(seed)
		// A release that needs itself, and two that only a selector tells apart, are not judged.
		if strings.Count(project, "name: db") > 1 && (strings.Contains(project, "needs") || strings.Contains(project, "labels")) {
			continue
		}
		enterFiles(t, "-- dump/Chart.yaml --\n{apiVersion: v2, name: dump, version: 1.0.0}\n"+project)
		_, refusal := run("--helm-binary", "helm3", "template", "--skip-deps")
		if fails := hasError(t, ""); fails != (refusal != nil) {
			t.Errorf("%s\nfails: %t\nhelmfile: %v", project, fails, refusal)
		}
	}
}
