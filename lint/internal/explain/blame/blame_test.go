package blame_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/neighbours"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// analyze blames the example chart with some --set pairs.
func analyze(t *testing.T, pairs []string, renders int) (*blame.Analysis, *evaluate.Evaluation) {
	t.Helper()
	return analyzeChart(t, "../../../../testdata/app", pairs, renders)
}

func analyzeChart(t *testing.T, dir string, pairs []string, renders int) (*blame.Analysis, *evaluate.Evaluation) {
	t.Helper()
	evaluator := evaluate.Evaluator{Load: chart.Loader{Snapshot: workspace.New(nil)}.Load, Readings: &render.Readings{}, Outputs: &evaluate.Outputs{}}
	evaluation := evaluator.Evaluate(&release.Spec{
		Chart:  release.Chart{Path: dir},
		Layers: []values.Layer{{Syntax: lint.Set, Text: text.Plain(strings.Join(pairs, ","))}},
	})
	if !evaluation.Renderable {
		t.Fatal(evaluation.Problems)
	}
	lab := experiment.NewLab(evaluation, evaluation.Merged.Root, (*neighbours.Index)(nil).Around, experiment.Budget{Renders: renders})
	return blame.Analyze(lab, evaluation.Merged), evaluation
}

func culprits(analysis *blame.Analysis) (keys []string) {
	for _, verdict := range analysis.Verdicts {
		if verdict.Culprit == nil {
			keys = append(keys, "no culprit for: "+verdict.Cause)
		} else {
			keys = append(keys, verdict.Culprit.Path.String())
		}
	}
	slices.Sort(keys)
	return keys
}

// Whatever the mix and the order, exactly the mistakes are blamed, and what
// is left once they are neutralised renders as it would from scratch.
func TestBlamesEveryMistakeAndNothingElse(t *testing.T) {
	harmless := []string{
		"replicaCount=3", "image.tag=v2", "service.port=8080", "podAnnotations.team=web", "settings.mode=fast",
		"resources.limits.cpu=1", "extraEnv[0].name=A,extraEnv[0].value=b", "ingress.enabled=true", "database.enabled=true,database.host=db",
	}
	mistakes := map[string]string{
		"extraArgs":                "extraArgs=--verbose",
		"podAnnotations.scrape":    "podAnnotations.scrape=true",
		"logLevel":                 "logLevel=*all",
		"motd":                     "motd=x{{ $undefined }}",
		"ingress.hosts":            "ingress.hosts=example.com",
		"database.password":        "database.password=1234",
		"imagePullSecrets[0]":      "imagePullSecrets={regcred}",
		"image.pullPolicy":         "image.pullPolicy=always",
		"podSecurityContext.runAs": "podSecurityContext.runAs=1",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		pairs := slices.Clone(harmless)
		var want []string
		for _, key := range slices.Sorted(maps.Keys(mistakes)) {
			if random.IntN(3) == 0 {
				pairs, want = append(pairs, mistakes[key]), append(want, key)
			}
		}
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })

		analysis, evaluation := analyze(t, pairs, math.MaxInt)
		if got := culprits(analysis); !slices.Equal(got, want) {
			t.Errorf("%v\nblames %q, want %q", pairs, got, want)
		}
		if whole := evaluation.Renderer().Render(analysis.Base.Values(), render.Scope{}); len(whole.Failures) > 0 || !maps.Equal(whole.Files, analysis.Output.Files) {
			t.Errorf("%v\nthe output after blame is not that of a whole render", pairs)
		}
	}
}

func TestRendersGrowWithTheLogarithmOfTheOverrides(t *testing.T) {
	for _, n := range []int{20, 200, 2000} {
		// Nothing tells the mistake from its neighbours, and it comes late.
		var pairs []string
		for i := range n {
			pairs = append(pairs, fmt.Sprintf("extraEnv[%d].name=V%[1]d,extraEnv[%[1]d].value=v", i))
		}
		pairs[n-3] = fmt.Sprintf("extraEnv[%d].name=V,extraEnv[%[1]d].value=1", n-3)

		analysis, _ := analyze(t, pairs, math.MaxInt)
		if got, want := culprits(analysis), fmt.Sprintf("extraEnv[%d].value", n-3); !slices.Equal(got, []string{want}) {
			t.Errorf("%d overrides: blames %q, want %s", n, got, want)
		}
		if limit := 2*math.Log2(float64(n)) + 10; float64(analysis.Renders) > limit {
			t.Errorf("%d overrides take %d renders, want at most %.0f", n, analysis.Renders, limit)
		}
	}
}

// A template that includes another by a computed name does not render alone.
func TestComputedIncludeTakesFewRenders(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"Chart.yaml":           {Data: []byte("{apiVersion: v2, name: web, version: 1.0.0}")},
		"templates/in_a.yaml":  {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")},
		"templates/other.yaml": {Data: []byte("{apiVersion: v1, kind: Secret, metadata: {name: '{{ .Values.secret | default `other` }}'}}")},
		"templates/pod.yaml": {Data: []byte(`# {{ range list "a" }}{{ include (print $.Template.BasePath "/in_" . ".yaml") $ | sha256sum }}{{ end }}
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web, envFrom: [{secretRef: {name: absent}}]}]}}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	pairs := []string{"secret=unused"}
	for i := range 100 {
		pairs = append(pairs, fmt.Sprintf("key%d=v", i))
	}
	if analysis, _ := analyzeChart(t, dir, pairs, math.MaxInt); analysis.Renders > 30 {
		t.Errorf("blame takes %d renders, want at most 30", analysis.Renders)
	}
}

func TestFailureIsReportedWhenTheBudgetIsGone(t *testing.T) {
	analysis, _ := analyze(t, []string{"extraArgs=--verbose"}, 0)
	if len(analysis.Verdicts) != 1 {
		t.Fatalf("got %d verdicts, want 1", len(analysis.Verdicts))
	}
	if v := analysis.Verdicts[0]; !v.Untraced || v.Culprit != nil || !strings.Contains(v.HelmSays, "YAML parse error on app/templates/deployment.yaml") {
		t.Errorf("got %+v, want Helm's error and no culprit", v)
	}
}
