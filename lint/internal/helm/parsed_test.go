package helm

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"testing"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
)

// actions show all that a template sees, and pass things on to later templates.
var actions = []string{
	`{{ toJson .Values }}`, `{{ .Values.missing }}`, `{{ toJson .Release }}`, `{{ toJson .Template }}`, `{{ keys . | sortAlpha }}`,
	`{{ .Chart.Name }} {{ .Chart.IsRoot }}`, `{{ .Files.Get "name" }}`, `{{ .Capabilities.KubeVersion }}`,
	`{{ range .Subcharts }}{{ toJson .Values }}{{ toJson .Release }}{{ end }}`,
	`{{ $_ := set .Values "last" .Template.Name }}`, `{{ $_ := set . "own" .Template.Name }}`, `{{ .own }}`,
	`{{ $_ := set .Release "Name" .Template.Name }}`, `{{ $_ := set .Chart "Name" "changed" }}`,
	`{{ include "shared" . }}`, `{{ tpl "{{ define \"shared\" }}inner{{ end }}{{ include \"shared\" . }}" . }}`,
	`{{ include (print .Template.BasePath "/_part.tpl") . }}`, `{{ if .Values.a }}{{ required "b" .Values.b }}{{ end }}`,
	`{{ $c := deepCopy . }}{{ $_ := set $c.Values "a" "copied" }}{{ $_ := set $c.Release "Name" "copied" }}{{ $c.Files.Get "name" }}{{ $c.Chart.Name }}`,
	`{{ $c := mustDeepCopy .Values }}{{ typeOf $c }}{{ toJson (mergeOverwrite $c (dict "a" (dict "b" (list 1)))) }}{{ toJson .Values }}`,
	`{{ toYaml .Values }}{{ toYaml .Values.missing }}{{ toYaml (float64 "NaN") }}{{ toYaml (list "1.10" 1e7 "a\nb") }}`,
	`{{ $m := fromYaml "a: {b: 1}" }}{{ toJson $m }}{{ $_ := set $m.a "b" .Template.Name }}{{ toJson (fromYaml (toYaml .Values)) }}`,
	`{{ toJson (fromYaml "") }}{{ toJson (fromYaml "null") }}{{ toJson (fromYaml "[1]") }}{{ toJson (fromYaml "a: [") }}`,
}

func randomChart(random *rand.Rand) (root *chart.Chart) {
	for _, name := range []string{"grandchild", "child", "root"} {
		parent := &chart.Chart{
			Metadata:  &chart.Metadata{Name: name, Version: "1.0.0"},
			Files:     []*chart.File{{Name: "name", Data: []byte(name)}},
			Templates: []*chart.File{{Name: "templates/_part.tpl", Data: fmt.Appendf(nil, `{{ define "shared" }}%s{{ end }}part`, name)}},
		}
		for _, file := range []string{"a.yaml", "b.yaml", "deep/a.yaml", "NOTES.txt"}[:random.IntN(5)] {
			source := actions[random.IntN(len(actions))] + actions[random.IntN(len(actions))]
			parent.Templates = append(parent.Templates, &chart.File{Name: "templates/" + file, Data: []byte(source)})
		}
		if name != "root" && random.IntN(8) == 0 {
			parent.Metadata.Type = "library"
		}
		if root != nil {
			parent.AddDependency(root)
		}
		root = parent
	}
	return root
}

func TestExecuteAgainEqualsHelm(t *testing.T) {
	MuteLog()
	random := rand.New(rand.NewPCG(1, 2))
	rendered, failed := 0, 0
	for i := range 200 {
		instance, err := Chart{randomChart(random), []Generation{Helm3, Helm4}[i%2].library()}.Instance(nil)
		if err != nil {
			t.Fatal(err)
		}
		for n := range 5 {
			overrides := randomValues(random, 2)
			release := Release{Name: fmt.Sprint("release", n), KubeVersion: fmt.Sprint("1.3", n), Helm: semver.MustParse(Version)}
			final, err := instance.Coalesce(overrides)
			if err != nil {
				continue
			}
			leftOut := []string{"none", "b.yaml"}[n%2]
			rewrite := Rewrite{Source: func(name string, stored []byte) ([]byte, bool) { return stored, path.Base(name) != leftOut }}
			want, failure := instance.Execute(CloneMap(final), release, rewrite)
			rewrite.IsQuick = i%4 >= 2
			got, ok := instance.ExecuteAgain(CloneMap(final), release, rewrite, leftOut)
			if ok != (failure == nil) || !maps.Equal(got, want) {
				t.Fatalf("chart %d with the overrides %v\ngot  %v, %v\nwant %v, %v", i, overrides, got, ok, want, failure)
			}
			if ok {
				rendered++
			} else {
				failed++
			}
		}
	}
	if rendered < 400 || failed < 50 {
		t.Errorf("only %d renders and %d failures were compared", rendered, failed)
	}
}
