package usage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/templates"
	"github.com/helmvet/helmvet/lint/internal/helm/usage"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// analyze makes a chart of templates named c/templates/a, b and so on.
func analyze(sources ...string) *usage.Usage {
	set, chart := templates.NewSet(), &usage.Chart{Name: "c", Prefix: "c"}
	for i, source := range sources {
		name := "c/templates/" + string(rune('a'+i))
		set.Add(name, []byte(source))
		chart.Templates = append(chart.Templates, name)
	}
	return usage.Analyze(set, chart)
}

func path(t *testing.T, key string) lint.Path {
	t.Helper()
	parsed, ok := values.ParsePath(key)
	if !ok {
		t.Fatalf("%q is no path", key)
	}
	return parsed
}

func TestCanRead(t *testing.T) {
	for _, test := range []struct{ name, source, read, unread string }{
		{"field", `{{ .Values.a.b }}`, "a a.b a.b.c", "b a.c"},
		{"condition", `{{ if .Values.a }}{{ .Values.a.b }}{{ end }}`, "a.b", "a.c"},
		{"with", `{{ with .Values.a }}{{ .b }}{{ $.Values.c }}{{ else }}{{ .Values.d }}{{ end }}`, "a.b c d", "b a.c a.Values"},
		{"range", `{{ range $k, $v := .Values.a }}{{ $v.b }}{{ end }}`, "a[3].b a.any.b", "a[0].c b"},
		{"assignment", `{{ $x := .Values.a }}{{ if true }}{{ $x = .Values.b }}{{ end }}{{ $x.c }}`, "a.c b.c", "a.d b.d"},
		{"toYaml", `{{ toYaml .Values.a }}`, "a.b.c a[0]", "b"},
		{"default", `{{ (.Values.a | default .Values.b).c }}`, "a.c b.c", "a.d b.d"},
		{"index, get, dig, hasKey", `{{ index .Values "a-b" "c" }}{{ get .Values.d "e" }}{{ dig "f" "g" 1 .Values.AsMap }}{{ hasKey .Values.h "i" }}`, "a-b.c d.e f.g h.i", "a-b.d d.f f.h h.j"},
		{"computed key", `{{ (index .Values.a .Values.which).b }}`, "a.any.b which", "a.any.c"},
		{"dict", `{{ define "x" }}{{ .v.b }}{{ .top.Values.c }}{{ end }}{{ include "x" (dict "v" .Values.a "top" $) }}`, "a.b c", "a.c v top"},
		{"list of arguments", `{{ define "x" }}{{ (index . 0).Values.b }}{{ index . 1 }}{{ end }}{{ include "x" (list $ .Values.a) }}`, "a.any b", "c"},
		{"set", `{{ $d := dict }}{{ $_ := set $d "v" .Values.a }}{{ $d.v.b }}`, "a.b", "a.c"},
		{"merge", `{{ $d := dict }}{{ $_ := merge $d .Values.a .Values.b }}{{ $d.c }}`, "a.c b.c", "a.d"},
		{"computed name", `{{ define "c.x" }}{{ .Values.a }}{{ end }}{{ include (printf "%s.x" .Chart.Name) . }}`, "a", "b"},
		{"recursion", `{{ define "x" }}{{ range . }}{{ include "x" .more }}{{ end }}{{ end }}{{ include "x" .Values.a }}`, "a[0].more[1].more", "b"},
		{"unused define", `{{ define "x" }}{{ .Values.a }}{{ end }}`, "", "a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			analysis := analyze(test.source)
			for key := range strings.FieldsSeq(test.read + " " + test.unread) {
				want := slices.Contains(strings.Fields(test.read), key)
				if got := analysis.CanRead(path(t, key)); got != want {
					t.Errorf("CanRead(%s) = %v, want %v", key, got, want)
				}
			}
		})
	}
}

func TestExactLeavesOutWhatReadsEverything(t *testing.T) {
	analysis := analyze(`{{ toYaml .Values | sha256sum }}{{ index .Values .Values.which }}`)
	if other := path(t, "other"); !analysis.CanRead(other) || analysis.Exact().CanRead(other) {
		t.Error("any key can be read, but none exactly")
	}
	if !analysis.Exact().CanRead(path(t, "which")) {
		t.Error("a key that is named is read exactly")
	}
}

func TestOffFindsTheNearestSwitches(t *testing.T) {
	analysis := analyze(`{{ define "x" }}{{ .Values.shared }}{{ end }}
		{{ $early := .Values.own }}
		{{ if and .Values.on .Values.too }}{{ $early }}{{ include "x" . }}{{ end }}
		{{ if .Values.on }}{{ include "x" . }}{{ else }}{{ .Values.otherwise }}{{ end }}
		{{ if or (eq .Values.mode "ha") (not .Values.secret) }}{{ .Values.peers }}{{ end }}
		{{ range .Values.routes }}{{ if .enabled }}{{ .host }}{{ end }}{{ end }}
		{{ if .Capabilities.APIVersions.Has "a/v1" }}{{ .Values.watch }}{{ end }}
		{{ if gt .Values.count 1 }}{{ .Values.unclear }}{{ end }}`)
	world := usage.World{
		Value:  func(path lint.Path) any { return map[string]any{"secret": "s"}[path.String()] },
		HasAPI: func(string) bool { return false },
	}
	for key, want := range map[string]string{
		"own": "[{on true} {too true}]", "shared": "[{on true}]", "otherwise": "[]", "peers": "[{mode ha}]", "unclear": "[]",
		"routes.main.host": "[{routes.main.enabled true}]", "watch": "[{ a/v1}]",
	} {
		if got := fmt.Sprint(analysis.Off(path(t, key), world)); got != want {
			t.Errorf("Off(%s) = %s, want %s", key, got, want)
		}
	}
}

func TestAffected(t *testing.T) {
	analysis := analyze(
		`{{ define "show" }}{{ . }}{{ end }}{{ include "show" .Values.one }}`,
		`{{ include "show" .Values.two }}`,
		`{{ $_ := set .Values.copy "key" .Values.three }}`,
		`{{ .Values.copy.key }}{{ .Values.four }}`,
		`{{ include (print .Template.BasePath "/b") . }}`,
	)
	for key, want := range map[string]string{"one": "a", "two": "be", "three": "cd", "four": "cd", "five": ""} {
		got := slices.Sorted(slices.Values(analysis.Affected([]lint.Path{path(t, key)})))
		if letters := strings.ReplaceAll(strings.Join(slices.Compact(got), ""), "c/templates/", ""); letters != want {
			t.Errorf("Affected(%s) = %s, want %s", key, letters, want)
		}
	}
}
