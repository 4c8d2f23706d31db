package check_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/rogpeppe/go-internal/txtar"
	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	helmvalues "helm.sh/helm/v3/pkg/cli/values"
	"pgregory.net/rapid"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// umbrella renders only custom kinds, so that nothing but Helm can refuse it.
const umbrella = `
-- note.txt --
from a file
-- top/Chart.yaml --
apiVersion: v2
name: top
version: 1.0.0
dependencies:
  - {name: mid, version: 1.0.0, condition: "mid.enabled,global.enabled", import-values: [{child: map, parent: map}]}
  - {name: mid, version: 1.0.0, alias: twin, tags: [extra], import-values: [shared]}
-- top/values.yaml --
name: top
list: [a]
tags: {extra: false}
global: {name: everywhere}
mid: {port: 81}
-- top/values.schema.json --
{"properties": {"port": {"type": ["integer", "null"]}, "map": {"type": "object"}}}
-- top/templates/thing.yaml --
kind: Thing
apiVersion: example.com/v1
name: {{ required "a name" .Values.name }}
list: {{ range .Values.list }}{{ . }} {{ end }}
-- top/charts/mid/Chart.yaml --
apiVersion: v2
name: mid
version: 1.0.0
dependencies:
  - {name: leaf, version: 1.0.0, condition: leaf.enabled, tags: [deep], import-values: [{child: map, parent: map}]}
-- top/charts/mid/values.yaml --
port: 80
map: {name: mid}
exports: {shared: {port: 8080}}
-- top/charts/mid/values.schema.json --
{"required": ["port"]}
-- top/charts/mid/templates/thing.yaml --
kind: Thing
apiVersion: example.com/v1
name: {{ .Values.map.name }}-{{ .Values.global.name }}
-- top/charts/mid/charts/leaf/Chart.yaml --
apiVersion: v2
name: leaf
version: 1.0.0
-- top/charts/mid/charts/leaf/values.yaml --
name: leaf
map: {port: 1}
-- top/charts/mid/charts/leaf/values.schema.json --
{"properties": {"name": {"type": "string"}}}
-- top/charts/mid/charts/leaf/templates/thing.yaml --
kind: Thing
apiVersion: example.com/v1
name: {{ upper .Values.name }}
`

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

var umbrellaKeys = rapid.SampledFrom([]string{
	"mid.enabled", "tags.extra", "mid.leaf.enabled", "twin.leaf.enabled", "tags.deep", "global.enabled", "global.name",
	"name", "port", "list", "map.name", "mid.port", "mid.map.name", "twin.port", "mid.leaf.name", "twin.leaf.map.port",
	"mid.global.name", "other.on", "other.0755", "map", "mid", "twin", "mid.leaf", "global", "tags", "mid.map", "twin.exports",
})

var valuesFiles = rapid.Custom(func(t *rapid.T) string {
	var file strings.Builder
	file.WriteString("base: &base {name: anchored, enabled: no}\n")
	for _, key := range rapid.SliceOfN(umbrellaKeys, 0, 3).Draw(t, "keys") {
		for depth, step := range strings.Split(key, ".") {
			fmt.Fprintf(&file, "\n%s%s:", strings.Repeat("  ", depth), step)
		}
		file.WriteString(" " + oneOf(t, "yes", "false", "true", "word", "0755", "1.10", "~", "", "1e3", "'a: b'", "12:30", "[a, 1]", "{}",
			"*base", "{<<: *base, name: own}", "{name: own, <<: [*base]}", "!!str 1", "*none", ".inf"))
	}
	return file.String()
})

// A given is one flag with its argument, or with the content of its file.
type given struct {
	syntax  lint.Syntax
	content string
}

func setFlags(syntax lint.Syntax, choices ...string) *rapid.Generator[given] {
	return rapid.Custom(func(t *rapid.T) given {
		var pairs []string
		for _, key := range rapid.SliceOfN(umbrellaKeys, 1, 2).Draw(t, "keys") {
			if rapid.IntRange(0, 4).Draw(t, "longer") == 3 {
				key += oneOf(t, "[0]", "[2].name", `\.x`, "[1][0]", ".", "[-1]", "[", ",")
			}
			pairs = append(pairs, key+"="+oneOf(t, choices...))
		}
		return given{syntax, strings.Join(pairs, ",")}
	})
}

// overrideLists gives flags in the order in which Helm applies them.
var overrideLists = rapid.Custom(func(t *rapid.T) (all []given) {
	for _, file := range rapid.SliceOfN(valuesFiles, 0, 2).Draw(t, "files") {
		all = append(all, given{lint.YAML, file})
	}
	plain := []string{"true", "false", "word", "1", "null", "", "007", `a\,b`, "{a,b}", "{}", "a,b", "{a"}
	for _, flags := range []*rapid.Generator[given]{
		setFlags(lint.SetJSON, "true", `"word"`, "1", "null", "", `{"enabled": false, "name": null}`, "[1,2] ", "word"),
		setFlags(lint.Set, plain...), setFlags(lint.Set, plain...), setFlags(lint.SetString, plain...),
		setFlags(lint.SetFile, "note.txt", "{note.txt}", "none.txt"), setFlags(lint.SetLiteral, plain...),
	} {
		if rapid.IntRange(0, 3).Draw(t, "given") == 2 {
			all = append(all, flags.Draw(t, "flag"))
		}
	}
	return all
})

// helmInstall does what helm install --dry-run does with no cluster, and returns
// the result of each stage that it reaches.
func helmInstall(t *testing.T, options helmvalues.Options) (merged, final map[string]any, manifests string, err error) {
	t.Helper()
	loaded, err := loader.Load("top")
	if err != nil {
		t.Fatal(err)
	}
	if merged, err = options.MergeValues(nil); err != nil {
		return nil, nil, "", err
	}
	client := action.NewInstall(&action.Configuration{Log: t.Logf})
	client.ReleaseName, client.DryRun, client.ClientOnly = "release", true, true
	installed, err := client.Run(loaded, helm.CloneMap(merged))
	if err != nil {
		return merged, nil, "", err
	}
	// Run has processed the chart's dependencies in place.
	final, err = chartutil.CoalesceValues(loaded, merged)
	return merged, final, installed.Manifest, err
}

// allValues is a template with which the output shows every value.
const allValues = `-- top/templates/values.yaml --
kind: Thing
apiVersion: example.com/v1
values: {{ toJson .Values }}
`

func enterUmbrella(t *testing.T, moreFiles string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(umbrella+moreFiles)), "."); err != nil {
		t.Fatal(err)
	}
	helm.MuteLog()
}

// verdictOf returns the manifests of a release, or else that it has an error.
func verdictOf(t *testing.T, session *check.Session, options check.Options) (manifests string, fails bool) {
	t.Helper()
	result, err := session.Run(t.Context(), options)
	if err != nil || slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Severity == lint.Error }) {
		return "", true
	}
	rendering, err := session.Render(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return rendering.Text, false
}

func TestAgreesWithHelm(t *testing.T) {
	enterUmbrella(t, "")

	// One chart serves every case, as it serves every release of a run.
	shared, err := chart.Loader{Snapshot: workspace.New(nil)}.Load(release.Chart{Path: "top"}, helm.Helm3)
	if err != nil {
		t.Fatal(err)
	}
	renderer := render.New(shared, render.Options{Release: helm.Release{Helm: semver.MustParse(helm.Version)}}, &render.Readings{})
	session := &check.Session{}

	const cases = 400
	installed := 0
	for seed := range cases {
		overrides := overrideLists.Example(seed)
		arguments, options, layers := spellOverrides(t, overrides)
		wantMerged, wantFinal, wantManifests, helmErr := helmInstall(t, options)

		merged := values.Merge(layers)
		if merged.Partial != (wantMerged == nil) || !merged.Partial && !reflect.DeepEqual(merged.Values, wantMerged) {
			t.Errorf("%q\nmerges to %v\n     Helm: %v, %v", overrides, merged.Values, wantMerged, helmErr)
		}
		if helmErr == nil {
			installed++
			if final, err := renderer.Final(merged.Values); err != nil || !reflect.DeepEqual(final, wantFinal) {
				t.Errorf("%q\nends as %v, %v\n   Helm: %v", overrides, final, err, wantFinal)
			}
			if rendering, err := session.Render(t.Context(), check.Options{Arguments: arguments}); err != nil || rendering.Text != wantManifests {
				t.Errorf("%q\nrenders as %+v, %v\n      Helm: %s", overrides, rendering, err, wantManifests)
			}
		}
		result, err := session.Run(t.Context(), check.Options{Arguments: arguments})
		if err != nil {
			// A file that the command line names and that is not there ends the run.
			if wantMerged != nil {
				t.Errorf("%q: %v", overrides, err)
			}
			continue
		}
		if fails := slices.ContainsFunc(result.Findings, func(f lint.Finding) bool { return f.Severity == lint.Error }); fails != (helmErr != nil) {
			t.Errorf("%q\nhas the findings %+v\nHelm: %v", overrides, result.Findings, helmErr)
		}
	}
	if installed < cases/5 || installed > cases*4/5 {
		t.Errorf("%d of %d cases install, so one verdict is hardly tested", installed, cases)
	}
}

// spellOverrides writes the values files, and gives overrides as check, Helm and values take them.
func spellOverrides(t *testing.T, overrides []given) (arguments []string, options helmvalues.Options, layers []values.Layer) {
	t.Helper()
	lists := map[lint.Syntax]*[]string{
		lint.YAML: &options.ValueFiles, lint.SetJSON: &options.JSONValues, lint.Set: &options.Values,
		lint.SetString: &options.StringValues, lint.SetFile: &options.FileValues, lint.SetLiteral: &options.LiteralValues,
	}
	arguments = []string{"top"}
	for i, o := range overrides {
		argument := o.content
		if o.syntax == lint.YAML {
			argument = fmt.Sprintf("values-%d.yaml", i)
			if err := os.WriteFile(argument, []byte(o.content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		arguments = append(arguments, string(o.syntax), argument)
		*lists[o.syntax] = append(*lists[o.syntax], argument)
		layers = append(layers, values.Layer{Syntax: o.syntax, Text: text.Plain(o.content), ReadFile: source.FileReader(workspace.New(nil), ".")})
	}
	return arguments, options, layers
}
