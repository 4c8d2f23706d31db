package templates_test

import (
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

func TestAsksCluster(t *testing.T) {
	const helpers = `
{{ define "unrelated" }}{{ $old := lookup "v1" "Secret" "" "a" }}{{ $old.data }}{{ required "a" .Values.a }}{{ end }}
{{ define "related" }}{{ if not (lookup "v1" "Secret" "" "a") }}{{ include "plain" . }}{{ end }}{{ end }}
{{ define "plain" }}{{ fail "no" }}{{ end }}`
	// The last line of each refuses, after $old has been looked up.
	for source, want := range map[string]bool{
		`{{ required "a" .Values.a }}`:                                                     false,
		`{{ $older := 1 }}{{ required "a" $older }}`:                                       false,
		`{{ dig "data" "a" (required "a" .Values.a) $old }}`:                               false,
		"{{ if $old }}{{ $b := 1 }}{{ end }}\n" + `{{ required "a" .Values.a }}`:           false,
		"{{ $a := 1 }}{{ $b := 1 }}{{ if $old }}{{ $a = 2 }}{{ end }}\n" + `{{ fail $b }}`: false,
		`{{ include "unrelated" . }}`:                                                      false,
		`{{ if .Capabilities.APIVersions.Has "apps/v1" }}{{ fail "no" }}{{ end }}`:         false,
		`{{ if $.Capabilities.APIVersions.Has "v1/Pod" }}{{ fail "no" }}{{ end }}`:         false,

		`{{ required "a" $old.data }}`:                                                         true,
		`{{ .Values.a | default ($old).data | required "a" }}`:                                 true,
		`{{ or $old.data (required "a" .Values.a) }}`:                                          true,
		"{{ if $old }}{{ else }}\n" + `{{ required "a" .Values.a }}{{ end }}`:                  true,
		"{{ $a := \"\" }}{{ with $old }}{{ $a = .data }}{{ end }}\n" + `{{ required "a" $a }}`: true,
		`{{ $_ := set $.Values.auth "a" $old }}` + "\n" + `{{ required "a" .Values.auth.a }}`:  true,
		`{{ include "related" . }}`:                                                            true,
		`{{ include "plain" $old }}`:                                                           true,
		`{{ if not (.Capabilities.APIVersions.Has "a.example/v1") }}{{ fail "no" }}{{ end }}`:  true,
		`{{ if not (has "a.example/v1" .Capabilities.APIVersions) }}{{ fail "no" }}{{ end }}`:  true,
	} {
		set := templates.NewSet()
		set.Add("_helpers.tpl", []byte(helpers))
		set.Add("a.yaml", []byte(`{{ $old := lookup "v1" "Secret" "" "a" }}`+"\n"+source))
		if got := set.AsksCluster("a.yaml", 2+strings.Count(source, "\n"), true); got != want {
			t.Errorf("got %t for %s", got, source)
		}
	}
}
