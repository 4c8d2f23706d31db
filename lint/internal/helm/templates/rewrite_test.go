package templates_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/helmvet/helmvet/lint/internal/helm/templates"
)

// execute runs one of some files, or of their defines.
func execute(t *testing.T, name string, files map[string]string) (string, error) {
	t.Helper()
	set := template.New("")
	include := func(name string, data any) (string, error) {
		var out strings.Builder
		err := set.ExecuteTemplate(&out, name, data)
		return out.String(), err
	}
	set.Funcs(sprig.TxtFuncMap()).Funcs(template.FuncMap{"include": include})
	for file, source := range files {
		if _, err := set.New(file).Parse(source); err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
	}
	return include(name, []int{1, 2})
}

func setOf(files map[string]string) *templates.Set {
	set := templates.NewSet()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		set.Add(name, []byte(files[name]))
	}
	return set
}

// randomTemplate strings pieces together, with defines named d0, d1 and so on.
func randomTemplate(random *rand.Rand) (source string, defines int) {
	pieces := []string{
		"text\n", "  a: b ", "\n\n", "{{ 1 }}", "{{- 2 -}}\n", "{{/* {{ note */}}", "{{- if true }}\nyes{{ else }}no{{ end }}",
		"{{ range . }}- {{ . }}\n{{ end }}", `{{ "{{" }}`, "{{ $x := 3 }}",
	}
	for range 1 + random.IntN(8) {
		piece := pieces[random.IntN(len(pieces))]
		if random.IntN(3) == 0 {
			trim := []string{"", "- "}[random.IntN(2)]
			piece = fmt.Sprintf(`{{%sdefine "d%d" }}%sd%[2]d{{ end }}`, trim, defines, piece)
			defines++
		}
		source += piece
	}
	return source, defines
}

func TestWithoutBodyKeepsDefinesAndLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		source, defines := randomTemplate(random)
		file := templates.NewFile("f", source)
		blanked := file.With(file.WithoutBody())
		if body, err := execute(t, "f", map[string]string{"f": blanked}); strings.TrimSpace(body) != "" || err != nil {
			t.Errorf("%q still prints %q, %v", source, body, err)
		}
		if strings.Count(blanked, "\n") != strings.Count(source, "\n") {
			t.Errorf("%q has other lines as %q", source, blanked)
		}
		for i := range defines {
			name := fmt.Sprint("d", i)
			want, _ := execute(t, name, map[string]string{"f": source})
			if got, err := execute(t, name, map[string]string{"f": blanked}); got != want {
				t.Errorf("in %q, %s prints %q, %v; want %q", source, name, got, err, want)
			}
		}
	}
}

func TestMarksLeaveTheOutputAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		source, _ := randomTemplate(random)
		set := setOf(map[string]string{"f": source})
		var marker templates.Marker
		for _, tree := range set.Find("f") {
			marker.Mark(tree)
		}
		want, _ := execute(t, "f", map[string]string{"f": source})
		marked, _ := execute(t, "f", map[string]string{"f": set.File("f").With(marker.Edits["f"])})
		for i, line := range slices.Collect(strings.Lines(want)) {
			site, got := marker.Source(marked, i+1)
			if got != line || site.File == nil && strings.TrimSpace(line) != "" {
				t.Errorf("line %d of %q is %q from %+v, want %q", i+1, source, got, site, line)
			}
		}
	}
}

func TestPruningKeepsWhatATemplateReaches(t *testing.T) {
	files := map[string]string{
		"c/templates/a.yaml": `{{ include "outer" . }}`,
		"c/templates/_h.tpl": "{{ define \"unused\" }}\nx\n{{ end }}\n{{- define \"outer\" }}<{{ template \"inner\" }}>{{ end }}\n{{ define \"inner\" }}i{{ end }}",
	}
	set := setOf(files)
	files["c/templates/_h.tpl"] = set.File("c/templates/_h.tpl").With(set.Unreachable([]string{"c/templates/a.yaml"})["c/templates/_h.tpl"])
	if got, err := execute(t, "c/templates/a.yaml", files); got != "<i>" {
		t.Errorf("got %q, %v", got, err)
	}
	if pruned := files["c/templates/_h.tpl"]; strings.Contains(pruned, "unused") || strings.Count(pruned, "\n") != 4 {
		t.Errorf("the partial is %q", pruned)
	}
}

func TestFixedText(t *testing.T) {
	set := setOf(map[string]string{"f": `{{ randAlphaNum 3 }} {{ 2 | randNumeric }} {{ upper (randAlpha 1) }} randAscii`})
	file := set.File("f")
	got, err := execute(t, "f", map[string]string{"f": file.With(file.FixedText), "partial": string(set.FixedTextPartial())})
	if got != "rrr 77 R randAscii" || set.Variation() != templates.Deterministic {
		t.Errorf("got %q, %v, with the variation %v", got, err, set.Variation())
	}
}

func TestVariationOf(t *testing.T) {
	for value, want := range map[string]templates.Variation{
		"now, randomly": templates.Deterministic, "{{ .Values.now }}": templates.Deterministic, "{{ broken": templates.Deterministic,
		"{{ randAlphaNum 8 }}": templates.ByChance, "{{ uuidv4 }}{{ now }}": templates.ByClock,
	} {
		if got := templates.VariationOf(map[string]any{"list": []any{value}}); got != want {
			t.Errorf("%q varies by %v, want %v", value, got, want)
		}
	}
}
