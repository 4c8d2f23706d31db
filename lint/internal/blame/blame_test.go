package blame_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/blame"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

func exampleRenderer(t *testing.T) *render.Renderer {
	t.Helper()
	loaded, err := chart.Loader{Snapshot: workspace.New(nil)}.Load(release.Chart{Path: "../../../testdata/app"})
	if err != nil {
		t.Fatal(err)
	}
	return render.New(loaded, render.Options{Release: helm.Release{Name: "web", Helm: semver.MustParse(helm.Version)}}, &render.Verdicts{})
}

func merge(pairs []string) *values.Merged {
	return values.Merge([]values.Layer{{Syntax: lint.Set, Text: text.Plain(strings.Join(pairs, ","))}})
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
	renderer, random := exampleRenderer(t), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		pairs := slices.Clone(harmless)
		var want []string
		for _, key := range slices.Sorted(maps.Keys(mistakes)) {
			if random.IntN(3) == 0 {
				pairs, want = append(pairs, mistakes[key]), append(want, key)
			}
		}
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })

		analysis := blame.Analyze(renderer, merge(pairs), time.Hour)
		if got := culprits(analysis); !slices.Equal(got, want) {
			t.Errorf("%v\nblames %q, want %q", pairs, got, want)
		}
		if whole := renderer.Render(analysis.Values(), render.Scope{}); len(whole.Failures) > 0 || !maps.Equal(whole.Files, analysis.Output.Files) {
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

		analysis := blame.Analyze(exampleRenderer(t), merge(pairs), time.Hour)
		if got, want := culprits(analysis), fmt.Sprintf("extraEnv[%d].value", n-3); !slices.Equal(got, []string{want}) {
			t.Errorf("%d overrides: blames %q, want %s", n, got, want)
		}
		if limit := 2*math.Log2(float64(n)) + 10; float64(analysis.Probes) > limit {
			t.Errorf("%d overrides take %d renders, want at most %.0f", n, analysis.Probes, limit)
		}
	}
}

func TestFailureIsReportedWhenTheBudgetIsGone(t *testing.T) {
	analysis := blame.Analyze(exampleRenderer(t), merge([]string{"extraArgs=--verbose"}), -time.Second)
	if len(analysis.Verdicts) != 1 {
		t.Fatalf("got %d verdicts, want 1", len(analysis.Verdicts))
	}
	if v := analysis.Verdicts[0]; !v.Untraced || v.Culprit != nil || !strings.Contains(v.HelmSays, "YAML parse error on app/templates/deployment.yaml") {
		t.Errorf("got %+v, want Helm's error and no culprit", v)
	}
}
