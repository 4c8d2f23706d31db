package check_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// uses are the ways in which a generated chart prints a value in one field.
// Only the first three can fail.
var uses = []string{
	`{{ . }}`, `{{ toJson . }}`, `{{ upper . | quote }}`,
	`{{ quote . }}`, `{{ printf "v%v" . | quote }}`, `{{ toString . | b64enc | quote }}`, `{{ toJson . | quote }}`,
	`{{ if . }}"on"{{ else }}"off"{{ end }}`, `{{ default "fallback" . | quote }}`, `{{ kindOf . | quote }}`,
	`{{ eq (toString .) "1.1" | quote }}`,
}

// A field is one use of the value in a generated chart, in a manifest of its own.
type field struct {
	use string
	// isString says that Kubernetes takes only a string there.
	isString bool
}

func (f field) template() string {
	head := "apiVersion: example.com/v1\nkind: Thing"
	if f.isString {
		head = "apiVersion: v1\nkind: ConfigMap"
	}
	return head + "\nmetadata: {name: x}\ndata:\n  field: " + strings.NewReplacer(" . ", " .Values.x ", " .)", " .Values.x)").Replace(f.use) + "\n"
}

// print returns the field as the real Helm renders it alone, or false if that fails.
func (f field) print(t *testing.T, valuesFile []byte) (any, bool) {
	t.Helper()
	given, err := chartutil.ReadValues(valuesFile)
	if err != nil {
		t.Fatal(err)
	}
	alone := &helmchart.Chart{
		Metadata:  &helmchart.Metadata{Name: "c"},
		Templates: []*helmchart.File{{Name: "templates/f.yaml", Data: []byte(f.template())}},
	}
	output, err := engine.Render(alone, chartutil.Values{"Values": given})
	var manifest struct{ Data map[string]any }
	if err != nil || yaml.Unmarshal([]byte(output["c/templates/f.yaml"]), &manifest) != nil {
		return nil, false
	}
	printed := manifest.Data["field"]
	_, isString := printed.(string)
	return printed, isString || printed == nil || !f.isString
}

// A field was wrong if it did not deploy, or if it lacked the text that the user wrote.
func TestASafeFixChangesOnlyWrongFields(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(3, 4))
	written := []string{"true", "false", "0", "8080", "1.10", "no", "010", `"1.10"`, `"true"`, `"*all"`, `"a: b"`, `"a #b"`, "12345678901"}
	const cases = 400
	fixed, withheld := 0, 0
	for n := range cases {
		value := written[random.IntN(len(written))]
		chart := fmt.Sprint("chart", n)
		files := map[string]string{"Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "values.yaml": "x: word", "prod.yaml": "x: " + value + "\n"}
		fields := []field{{uses[random.IntN(4)], true}}
		for range random.IntN(3) {
			fields = append(fields, field{uses[random.IntN(len(uses))], random.IntN(2) == 0})
		}
		for i, f := range fields {
			files[fmt.Sprintf("templates/%d.yaml", i)] = f.template()
		}
		for name, content := range files {
			if err := errors.Join(os.MkdirAll(chart+"/templates", 0o755), os.WriteFile(chart+"/"+name, []byte(content), 0o644)); err != nil {
				t.Fatal(err)
			}
		}

		result := run(t, check.Options{Arguments: []string{chart, "-f", chart + "/prod.yaml"}, Fix: check.FixSafe})
		if len(result.Rewrites) == 0 {
			if slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Fix != nil }) {
				withheld++
			}
			continue
		}
		fixed++
		rewrite, meant := result.Rewrites[0], strings.Trim(value, `"`)
		for _, f := range fields {
			before, deployed := f.print(t, rewrite.Old)
			after, deploys := f.print(t, rewrite.New)
			gainsText := !strings.Contains(fmt.Sprint(before), meant) && strings.Contains(fmt.Sprint(after), meant)
			if !deploys || deployed && !reflect.DeepEqual(before, after) && !gainsText {
				t.Errorf("%+v: %q becomes %q, and %s goes from %#v to %#v", fields, rewrite.Old, rewrite.New, f.use, before, after)
			}
		}
	}
	if fixed < cases/10 || withheld < cases/20 {
		t.Errorf("of %d cases, %d have a safe fix and %d a guess, so one verdict is hardly tested", cases, fixed, withheld)
	}
}
