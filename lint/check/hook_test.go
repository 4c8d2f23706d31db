package check_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// randomRepository has Applications that are written out, and others that parents print. They
// share a values file at random, and some have mistakes, also in references to one another.
func randomRepository(random *rand.Rand) map[string]string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	values := func() string {
		return pick("replicaCount: 2", "replicaCount: two", "replicaCont: 2", "database: {host: db}", "database: {enabled: false}",
			"settings: {zone: north}", "extraEnv: [{name: A, valueFrom: {configMapKeyRef: {name: web0, key: zone}}}]")
	}
	application := func(name, helm string) string {
		return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s }, spec: {destination: {name: prod, namespace: shop},
  source: {repoURL: "https://git.example.com/platform.git", path: app, helm: {%s}}}}`, name, helm)
	}
	files := map[string]string{
		"README.md": "# Platform", "env/common.yaml": values(),
		"parent/Chart.yaml": "{apiVersion: v2, name: parent, version: 1.0.0}", "parent/values.yaml": "apps: {}",
		"parent/templates/apps.yaml": "{{- range $name, $values := .Values.apps }}\n---\n" +
			application("{{ $name }}", "valuesObject: {{ toJson $values }} "+pick("", ", valueFiles: [/env/common.yaml]")) + "\n{{- end }}",
	}
	for i := range 3 {
		name := fmt.Sprint("web", i)
		files["env/"+name+".yaml"] = values()
		files["apps/"+name+".yaml"] = application(name, "valueFiles: ["+pick("", "/env/common.yaml, ")+"/env/"+name+".yaml]")
	}
	for _, environment := range []string{"staging", "prod"} {
		files["parent/values-"+environment+".yaml"] = fmt.Sprintf("apps:\n  web0: {%s}\n  blog: {%s}", values(), values())
	}
	return files
}

func TestAHookFindsInItsFileWhatAFullRunDoes(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(7, 8)), 0
	for n := range 12 {
		files := randomRepository(random)
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			inFolder(t, files)
			full := run(t, check.Options{}).Findings
			for _, file := range slices.Sorted(maps.Keys(files)) {
				in := func(findings []lint.Finding) (lines []string) {
					for _, f := range findings {
						if f.Location.File == file && f.Severity != lint.Info {
							lines = append(lines, fmt.Sprint(f.Location, f.Severity, f.Message, len(f.Releases), f.Fix != nil && f.Fix.Safe))
						}
					}
					return lines
				}
				got, want := in(run(t, check.Options{Arguments: []string{file}}).Findings), in(full)
				if compared += len(want); !slices.Equal(got, want) {
					t.Errorf("for %s, a hook finds\n%s\nand a full run\n%s", file, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
		})
	}
	if compared < 20 {
		t.Errorf("only %d findings were compared", compared)
	}
}
