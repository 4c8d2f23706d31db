package flux

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
)

const webRelease = `
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}
  valuesFrom: [{kind: ConfigMap, name: settings}]
`

// find runs every unit of a repository that exists only in memory.
func find(tb testing.TB, files map[string]string) (all source.Found) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	overlay := map[string]*text.File{}
	for name, content := range files {
		overlay[name] = &text.File{Path: name, Content: content}
	}
	repository := &source.Repository{
		Root: ".", Files: slices.Sorted(maps.Keys(files)), Snapshot: workspace.New(slices.Collect(maps.Values(overlay))), Ignored: func(string) bool { return false },
	}
	for _, unit := range Find(repository) {
		found := unit(repository.Snapshot)
		all.Releases, all.Problems = append(all.Releases, found.Releases...), append(all.Problems, found.Problems...)
		for _, release := range found.Releases {
			all.Problems = append(all.Problems, release.Problems...)
		}
	}
	return all
}

func TestRemoteAddressesMakeNoConnection(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()

	for _, fields := range []string{
		"resources: [web.yaml, %s/base.yaml]",
		"resources: [web.yaml, '%s/team/repo.git//base?ref=v1']",
		"resources: [web.yaml]\ncomponents: [%s/team/repo.git//component]",
		"resources: [web.yaml]\npatches: [{path: %s/patch.yaml}]",
		"resources: [web.yaml]\nreplacements: [{path: %s/replacement.yaml}]",
		"resources: [web.yaml]\ntransformers: [%s/transformer.yaml]",
		"resources: [web.yaml]\nconfigurations: [%s/references.yaml]",
		"resources: [web.yaml]\nconfigMapGenerator: [{name: settings, files: [%s/values.yaml], options: {disableNameSuffixHash: true}}]",
	} {
		found := find(t, map[string]string{"web.yaml": webRelease, "kustomization.yaml": fmt.Sprintf(fields, server.URL)})
		if len(found.Releases) != 1 || len(found.Problems) == 0 || found.Problems[0].Rule != rule.NotChecked {
			t.Errorf("%s: got %d releases and %+v, want one release and a word on what went unchecked", fields, len(found.Releases), found.Problems)
		}
	}
	if server.Close(); connections.Load() > 0 {
		t.Error("the server was contacted")
	}
}

func TestIncludesAreLimited(t *testing.T) {
	files := map[string]string{"0/web.yaml": webRelease, "0/kustomization.yaml": "resources: [web.yaml]"}
	for i := 1; i < 40; i++ {
		files[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../%d, ../%[1]d]", i-1)
	}
	if found := find(t, files); len(found.Problems) != 1 || found.Problems[0].Rule != rule.LimitExceeded {
		t.Errorf("got %+v, want limit-exceeded", found.Problems)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, releases := range []int{200, 2000} {
		files := map[string]string{}
		for i := range releases {
			files[fmt.Sprintf("apps/%d/web.yaml", i)] = webRelease
			files[fmt.Sprintf("apps/%d/kustomization.yaml", i)] = fmt.Sprintf(
				"namespace: n%d\nresources: [web.yaml]\nconfigMapGenerator: [{name: settings, literals: ['values.yaml=a: 1'], options: {disableNameSuffixHash: true}}]", i)
			files[fmt.Sprintf("cluster/%d.yaml", i)] = fmt.Sprintf(
				"apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: app%d}\nspec: {path: apps/%[1]d, sourceRef: {kind: GitRepository, name: flux-system}}", i)
		}
		b.Run(fmt.Sprint(releases), func(b *testing.B) {
			for b.Loop() {
				if found := find(b, files); len(found.Releases) != releases {
					b.Fatalf("found %d releases", len(found.Releases))
				}
			}
		})
	}
}
