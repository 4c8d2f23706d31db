package check_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// benchmark checks again and again in a folder with some files, and makes
// sure that each run has a number of findings.
func benchmark(b *testing.B, files map[string]string, findings int, arguments ...string) {
	b.Helper()
	b.Chdir(b.TempDir())
	writeAll(b, files)
	repeat(b, check.Options{Arguments: arguments}, findings)
}

func writeAll(b *testing.B, files map[string]string) {
	b.Helper()
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
}

func repeat(b *testing.B, options check.Options, findings int) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		result, err := check.Run(b.Context(), options)
		if err != nil {
			b.Fatal(err)
		}
		serious := slices.DeleteFunc(result.Findings, func(f lint.Finding) bool { return f.Severity == lint.Info })
		if len(serious) != findings || result.Unchecked > 0 {
			b.Fatalf("%d findings and %d releases unchecked, want %d and 0", len(serious), result.Unchecked, findings)
		}
	}
}

func absolute(b *testing.B, path string) string {
	b.Helper()
	resolved, err := filepath.Abs(path)
	if err != nil {
		b.Fatal(err)
	}
	return resolved
}

// lines returns a format once for each number below n.
func lines(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format+"\n", i)
	}
	return all.String()
}

// grow runs a benchmark at a usual size, and at ten times that.
func grow(b *testing.B, usual int, run func(b *testing.B, n int)) {
	b.Helper()
	for _, n := range []int{usual, 10 * usual} {
		b.Run(strconv.Itoa(n), func(b *testing.B) { run(b, n) })
	}
}

// BenchmarkCharts checks a correct release, a failing one and a small fleet of each chart that -charts names.
func BenchmarkCharts(b *testing.B) {
	charts, err := filepath.Glob(absolute(b, cmp.Or(*chartPattern, exampleChart)))
	if err != nil || len(charts) == 0 {
		b.Fatalf("no chart matches %s", *chartPattern)
	}
	for _, chart := range charts {
		name := filepath.Base(chart)
		b.Run(name+"/correct", func(b *testing.B) { benchmark(b, nil, 0, chart) })
		b.Run(name+"/failing", func(b *testing.B) { benchmark(b, nil, 1, chart, "--set", "nameOverride={shop}") })
		b.Run(name+"/fleet", func(b *testing.B) { benchmark(b, fleetOf(25, chart), 0) })
	}
}

func fleetOf(releases int, chart string) map[string]string {
	return map[string]string{".helmvet.yaml": "releases:\n" + lines(releases, "- {name: team%d, chart: '"+chart+"'}")}
}

func BenchmarkReleases(b *testing.B) {
	chart := absolute(b, exampleChart)
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, fleetOf(n, chart), 0)
	})
}

func BenchmarkOverrides(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		given := "podAnnotations:\n" + lines(n, "  example.com/key%d: text") + "  example.com/scrape: true\n"
		benchmark(b, map[string]string{"prod.yaml": given}, 1, chart, "-f", "prod.yaml")
	})
}

func BenchmarkMistakes(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 30, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{"prod.yaml": "podAnnotations:\n" + lines(n, "  example.com/key%d: true")}, n, chart, "-f", "prod.yaml")
	})
}

func BenchmarkReleasesWithAMistakeEach(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 30, func(b *testing.B, n int) {
		b.Helper()
		resource := "resource \"helm_release\" \"a%d\" {\nname = \"a%[1]d\"\nchart = \"" + filepath.ToSlash(chart) + "\"\nset = [{ name = \"replicaCont\", value = 2 }]\n}"
		benchmark(b, map[string]string{"main.tf": lines(n, resource)}, n)
	})
}

func BenchmarkUnrelatedFiles(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 5000, func(b *testing.B, n int) {
		b.Helper()
		files := map[string]string{".helmvet.yaml": "releases: [{chart: '" + chart + "'}]"}
		for i := range n {
			files[fmt.Sprintf("src/%d/%d.%s", i/100, i, []string{"go", "js", "md", "json", "yaml"}[i%5])] = "{}\n"
		}
		benchmark(b, files, 0)
	})
}

func BenchmarkHelmfileEnvironments(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 20, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{"helmfile.yaml.gotmpl": "environments:\n" + lines(n, "  env%d: {values: [{tag: v%[1]d}]}") +
			"---\nreleases:\n" + lines(5, "  - {name: web%d, chart: '"+chart+"', values: [{image: {tag: {{ .Values.tag }} }}]}")}, 0)
	})
}

func BenchmarkHelmfileEnvironmentsWithAMistakeEach(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 5, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{
			"values.yaml.gotmpl": "podAnnotations:\n  shard: {{ .Values.shard }}",
			"helmfile.yaml.gotmpl": "environments:\n" + lines(n, "  env%d: {values: [{shard: %[1]d}]}") +
				"---\nreleases:\n" + lines(5, "  - {name: web%d, chart: '"+chart+"', values: [values.yaml.gotmpl]}"),
		}, n)
	})
}

func BenchmarkAppOfApps(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 50, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{
			".helmvet.yaml":   "charts: {app: '" + chart + "'}",
			"apps/Chart.yaml": "{apiVersion: v2, name: apps, version: 1.0.0}", "apps/values.yaml": "apps:\n" + lines(n, "  web%d: {replicaCount: %[1]d1}"),
			"apps/templates/apps.yaml": `{{ range $name, $values := .Values.apps }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: {{ $name }}}
spec:
  destination: {namespace: shop}
  source:
    {repoURL: https://charts.example.com, chart: app, helm: {valuesObject: {{ toJson $values }}}}
{{ end }}`,
		}, 0)
	})
}

func BenchmarkCRDs(b *testing.B) {
	grow(b, 20, func(b *testing.B, n int) {
		b.Helper()
		benchmark(b, map[string]string{
			"Chart.yaml":         "{apiVersion: v2, name: app, version: 1.0.0}",
			"templates/all.yaml": lines(n, "---\n{apiVersion: example.com/v1, kind: K%d, metadata: {name: a}, size: 1}"),
			"crds/all.yaml": lines(n, `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, scope: Namespaced, names: {kind: K%d}, versions: [
  {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}}}]}}`),
		}, 0, ".")
	})
}

// BenchmarkSince changes every tenth release.
func BenchmarkSince(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		b.Chdir(b.TempDir())
		old, changed := map[string]string{".helmvet.yaml": "releases:\n" + lines(n, "- {name: team%d, chart: '"+chart+"', values: [team%[1]d.yaml]}")}, map[string]string{}
		for i := range n {
			old[fmt.Sprintf("team%d.yaml", i)], changed[fmt.Sprintf("team%d.yaml", i/10*10)] = "replicaCont: 2", "logLevel: debug\nreplicaCont: 2"
		}
		writeAll(b, old)
		for _, command := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m old"} {
			if err := exec.Command("git", strings.Fields(command)...).Run(); err != nil {
				b.Skip(err)
			}
		}
		writeAll(b, changed)
		repeat(b, check.Options{Since: "HEAD"}, 0)
	})
}

// BenchmarkChangedKeys changes every entry of one map.
func BenchmarkChangedKeys(b *testing.B) {
	chart := absolute(b, "../../testdata/app")
	grow(b, 200, func(b *testing.B, n int) {
		b.Helper()
		b.Chdir(b.TempDir())
		writeAll(b, map[string]string{
			".helmvet.yaml": "releases:\n" + lines(2, "- {name: web%d, chart: '"+chart+"', values: [%[1]d.yaml]}"),
			"0.yaml":        "podAnnotations:\n" + lines(n, "  key%d: old"), "1.yaml": "podAnnotations:\n" + lines(n, "  key%d: new"),
		})
		for b.Loop() {
			changes, err := new(check.Session).Changes(b.Context(), check.Options{Between: []string{"web0", "web1"}})
			if err != nil || len(changes.Releases[0].Objects[0].Fields) != n {
				b.Fatal(changes, err)
			}
		}
	})
}
