package argocd

import (
	"os"
	"strings"
	"testing"
	"text/template"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// FuzzExpand checks that variables are cut out as Argo CD's os.Expand cuts them.
func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"/$2x $$ $ $é", "${ARGOCD_APP_NAME}-$ARGOCD_APP_NAME_X", "${} ${$} ${open", "a$", "${*}$-"} {
		f.Add(seed)
	}
	r := &reader{Draft: manifest.NewDraft(), application: orEmpty(nil).With(manifest.Plain("web"), "metadata", "name")}
	f.Fuzz(func(t *testing.T, written string) {
		want := os.Expand(written, func(name string) string {
			value, _ := r.variable(name)
			return value
		})
		if got, _ := r.expand((&text.File{Content: written}).Text()); got.String() != want {
			t.Errorf("%q expands to %q, want %q", written, got, want)
		}
	})
}

// FuzzExecute checks that marks change no output, and that each byte of it has a place.
func FuzzExecute(f *testing.F) {
	for _, seed := range []string{
		"a {{ .name }} b", "{{- range .list }}\n- {{ . }}\n{{- else }}none{{ end -}}  z", `{{ define "x" }}[{{ . }}]{{ end }}{{ template "x" .name }}`,
		"{{ with $n := .name }}{{ $n | len }}{{ else with .list }}{{ end }}{{/* c */}}", "{{ .missing }}", "",
	} {
		f.Add(seed)
	}
	documents, _ := manifest.Parse((&text.File{Content: "name: web\nlist: [1, two]\nok: true"}).Text())
	yes := documents[0].Get("ok")
	f.Fuzz(func(t *testing.T, written string) {
		plain, err := template.New("").Parse(written)
		if err != nil || written == "" {
			return
		}
		r := newRenderer(orEmpty(nil).With(yes, "goTemplate"))
		got := r.text((&text.File{Content: written}).Text(), documents[0])
		failure := r.failure
		if failure != nil && failure.Rule == rule.LimitExceeded {
			return
		}
		var want strings.Builder
		if err := plain.Execute(&want, documents[0].Data()); (err != nil) != (failure != nil) || err == nil && got.String() != want.String() {
			t.Fatalf("%q gives %q (%v), want %q (%v)", written, got, failure, &want, err)
		}
		for i := range len(got.String()) {
			if got.Locate(text.Range{Start: i, End: i + 1}).File == nil {
				t.Errorf("byte %d of %q has no place", i, got)
			}
		}
	})
}
