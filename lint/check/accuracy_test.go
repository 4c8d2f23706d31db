package check_test

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

var (
	accuracyCharts = flag.String("charts", "../../testdata/app", "a pattern for the charts of TestAccuracy")
	accuracyCases  = flag.Int("cases", 20, "the number of cases for each chart")
	accuracySeed   = flag.Uint64("seed", 1, "the seed of the cases")
)

// TestAccuracy hides one mistake among harmless overrides of any chart, and counts
// how often it alone is blamed. Helm says what is a mistake, so no case needs a label.
func TestAccuracy(t *testing.T) {
	helm.MuteLog()
	charts, err := filepath.Glob(*accuracyCharts)
	if err != nil || len(charts) == 0 {
		t.Fatalf("no chart matches %s", *accuracyCharts)
	}
	right, total := 0, 0
	for _, chart := range charts {
		g := newGenerator(t, chart)
		for i := 0; i < *accuracyCases && g != nil; i++ {
			given, mistake := g.next()
			if mistake == nil {
				break
			}
			encoded, _ := json.Marshal(given)
			if total++; blamesOnly(errorsOf(t, chart, given), mistake) {
				right++
			} else {
				t.Logf("%s: %s is the mistake in %s, but the errors are %v", chart, mistake, encoded, errorsOf(t, chart, given))
			}
		}
	}
	t.Logf("%d of %d cases are right", right, total)
	if total == 0 || 100*right < 95*total {
		t.Error("that is less than 95%")
	}
}

func blamesOnly(keys []string, mistake lint.Path) bool {
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		path, _ := values.ParsePath(key)
		return !path.Within(mistake)
	})
}

func errorsOf(t *testing.T, chart string, given map[string]any) (keys []string) {
	t.Helper()
	encoded, _ := json.Marshal(given)
	result, err := check.Run(t.Context(), check.Options{Arguments: []string{chart, "-f", "-"}, Stdin: encoded})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Severity == lint.Error {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// A generator makes cases of a chart's own defaults.
type generator struct {
	*testing.T
	chart    string
	random   *rand.Rand
	defaults map[string]any
	leaves   []lint.Path
}

// newGenerator returns nil for a chart whose defaults alone do not deploy.
func newGenerator(t *testing.T, chart string) *generator {
	t.Helper()
	g := &generator{T: t, chart: chart, random: rand.New(rand.NewPCG(*accuracySeed, 0))}
	loaded, err := loader.Load(chart)
	if err != nil || !g.helmTakes(nil) || len(errorsOf(t, chart, map[string]any{})) > 0 {
		t.Logf("%s is left out, since its defaults do not deploy", chart)
		return nil
	}
	g.defaults = loaded.Values
	g.findLeaves(nil, g.defaults)
	return g
}

func (g *generator) findLeaves(at lint.Path, entries map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if inner, _ := entries[key].(map[string]any); len(inner) > 0 {
			g.findLeaves(at.Key(key), inner)
		} else {
			g.leaves = append(g.leaves, at.Key(key))
		}
	}
}

// slips are what people write in place of another shape.
var slips = []any{"text", "{a,b}", "a: b", "*all", 8080, true, []any{"a"}, []any{map[string]any{"a": 1}}, map[string]any{"a": "b"}}

// next returns overrides that Helm refuses, and the one of them without which it does not. That is nil if none is found.
func (g *generator) next() (given map[string]any, mistake lint.Path) {
	const harmless, attempts = 8, 300
	given = map[string]any{}
	for range min(harmless, len(g.leaves)) {
		path := g.leaves[g.random.IntN(len(g.leaves))]
		usual, _ := path.In(g.defaults)
		// A switch that is turned on brings more templates into play.
		if usual == false && strings.HasSuffix(strings.ToLower(path.Last().Key), "enabled") {
			usual = true
		}
		if more := values.With(given, path, usual); usual != nil && g.helmTakes(more) && len(errorsOf(g.T, g.chart, more)) == 0 {
			given = more
		}
	}
	for range min(attempts, len(g.leaves)*len(slips)) {
		path, slip := g.leaves[g.random.IntN(len(g.leaves))], slips[g.random.IntN(len(slips))]
		// A slip that only turns something on is not what is wrong.
		if usual, _ := path.In(g.defaults); lint.ShapeOf(usual) != lint.Boolean && !g.helmTakes(values.With(given, path, slip)) {
			return values.With(given, path, slip), path
		}
	}
	return nil, nil
}

// helmTakes does what helm template does.
func (g *generator) helmTakes(given map[string]any) bool {
	chart, err := loader.Load(g.chart)
	if err != nil || chartutil.ProcessDependenciesWithMerge(chart, given) != nil {
		return false
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	version, _ := chartutil.ParseKubeVersion(helm.KubeVersion)
	capabilities.KubeVersion = *version
	top, err := chartutil.ToRenderValues(chart, given, chartutil.ReleaseOptions{Name: "release-name", Namespace: "default", IsInstall: true}, capabilities)
	if err != nil {
		return false
	}
	files, err := engine.Render(chart, top)
	maps.DeleteFunc(files, func(name, _ string) bool { return helm.IsNotes(name) })
	_, _, parseErr := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	return err == nil && parseErr == nil
}
