package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// passings are the ways in which a generated parent hands an app its values.
var passings = []string{
	"valuesObject:\n        {{- toYaml $app.values | nindent 8 }}",
	"valuesObject: {{ toJson $app.values }}",
	"values: |\n{{ toYaml $app.values | indent 8 }}",
	"values: |\n        {{ toYaml $app.values | nindent 8 | trim }}",
	"values: |\n        {{- tpl (toYaml $app.values) $ | nindent 8 }}",
	"valuesObject:\n        {{- merge (deepCopy $app.values) $.Values.common | toYaml | nindent 8 }}",
	"valuesObject:\n        {{- include \"values\" $app | nindent 8 }}",
	"values: |\n        {{- toYaml $.Values.common | nindent 8 }}\n        {{- toYaml $app.values | nindent 8 }}",
}

const parentTemplate = `{{- define "values" }}{{ toYaml .values }}{{ end }}
{{- range $name, $app := .Values.apps }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ $app.name | default $name }}
spec:
  source:
    repoURL: https://git.example.com/platform.git
    path: child
    helm:
      %s
{{- end }}
`

// The apps share most of their values, so a search for equal text would often find another's.
func TestAPassedMistakeIsBlamedWhereItWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 60 {
		passing, isList := passings[n%len(passings)], random.IntN(2) == 0
		lines := []string{"apps:"}
		var want []int
		for _, name := range []string{"web", "web-admin", "api", "jobs"}[:2+random.IntN(3)] {
			head := "  " + name + ":"
			if isList {
				head = "  - name: " + name
			}
			lines = append(lines, head, "    values:", fmt.Sprint("      size: ", random.IntN(2)), "      labels:", "        team: shop")
			if random.IntN(2) == 0 {
				lines = append(lines, "        public: true")
				want = append(want, len(lines))
			}
		}
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			lineEnd := []string{"\n", "\r\n"}[random.IntN(2)]
			inFolder(t, map[string]string{
				"prod.yaml":                strings.Join(lines, lineEnd),
				"parent/Chart.yaml":        "{apiVersion: v2, name: parent, version: 1.0.0}",
				"parent/templates/a.yaml":  strings.ReplaceAll(fmt.Sprintf(parentTemplate, passing), "\n", lineEnd),
				"parent/values.yaml":       "common: {zone: north}",
				"child/Chart.yaml":         "{apiVersion: v2, name: child, version: 1.0.0}",
				"child/values.yaml":        "{size: 1, zone: south}",
				"child/templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: x, labels: {{ toJson .Values.labels }} }\ndata: {at: {{ .Values.zone }}-{{ .Values.size }} }",
			})
			var got []int
			for _, f := range run(t, check.Options{Arguments: []string{"parent", "-f", "prod.yaml"}}).Findings {
				if f.Severity == lint.Info {
					continue
				}
				if got = append(got, f.Location.Line); f.Location.File != "prod.yaml" || f.Fix == nil || !f.Fix.Safe {
					t.Errorf("%s:%d: %s, with the fix %+v", f.Location.File, f.Location.Line, f.Message, f.Fix)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got the lines %v, want %v, with\n%s\nfor\n%s", got, want, passing, strings.Join(lines, "\n"))
			}
		})
	}
}
