package check_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// helm4Install takes Helm 4's steps from merged values to manifests, on a chart of its own.
func helm4Install(t *testing.T, merged map[string]any) (manifests []string, err error) {
	t.Helper()
	loaded, err := loader.Load("top")
	if err != nil {
		t.Fatal(err)
	}
	if err := chartutil.ProcessDependencies(loaded, merged); err != nil {
		return nil, err
	}
	data, err := util.ToRenderValues(loaded, merged, common.ReleaseOptions{Name: "release", IsInstall: true}, nil)
	if err != nil {
		return nil, err
	}
	files, err := engine.Engine{}.RenderWithContext(t.Context(), loaded, data)
	if err != nil {
		return nil, err
	}
	_, _, err = releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	return slices.Collect(maps.Values(files)), err
}

var documentStart = regexp.MustCompile(`(?m)^(---|# Source: .*)$`)

// documentsIn returns those of some outputs that are not empty, sorted.
func documentsIn(outputs ...string) (documents []string) {
	for _, document := range documentStart.Split(strings.Join(outputs, "\n---\n"), -1) {
		if document = strings.TrimSpace(document); document != "" {
			documents = append(documents, document)
		}
	}
	slices.Sort(documents)
	return documents
}

// The merge of Helm 4's flags is compared with the real program, since its package links all of Helm's plugins.
func TestAgreesWithHelm4(t *testing.T) {
	enterUmbrella(t, allValues)
	session := &check.Session{}
	const cases = 300
	installed := 0
	for seed := range cases {
		overrides := overrideLists.Example(seed)
		arguments, _, layers := spellOverrides(t, overrides)
		for i := range layers {
			layers[i].ByHelm4 = true
		}
		merged := values.Merge(layers)
		if merged.Partial {
			continue
		}
		want, helmErr := helm4Install(t, merged.Values)
		got, fails := verdictOf(t, session, check.Options{Arguments: arguments, HelmVersion: helm.Version4})
		if fails != (helmErr != nil) {
			t.Errorf("%q\nfails: %t\n Helm: %v", overrides, fails, helmErr)
		}
		if helmErr != nil {
			continue
		}
		installed++
		if !slices.Equal(documentsIn(got), documentsIn(want...)) {
			t.Errorf("%q\nrenders as %s\n      Helm: %s", overrides, got, want)
		}
	}
	if installed < cases/5 {
		t.Errorf("only %d of %d cases install", installed, cases)
	}
}
