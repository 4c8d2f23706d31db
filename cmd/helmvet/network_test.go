package main

import (
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

// TestNetwork runs networkScript against a repository on loopback, at $REPO,
// that serves testdata/app. The script has these commands:
//
//	connections none|some   expect so many since the last check
//	stopserver
//	expand FILE…            replace $REPO, and $HOST with its host, in files
func TestNetwork(t *testing.T) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.FileServer(http.Dir(exampleRepository(t))))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)

	script := filepath.Join(t.TempDir(), "fetch.txtar")
	if err := os.WriteFile(script, []byte(networkScript), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files:               []string{script},
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", server.URL)
			return isolateHome(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":      exits,
			"stopserver": func(*testscript.TestScript, bool, []string) { server.Close() },
			"connections": func(ts *testscript.TestScript, _ bool, args []string) {
				if count := connections.Swap(0); (count > 0) != (args[0] == "some") {
					ts.Fatalf("the server had %d connections", count)
				}
			},
			"expand": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					expanded := strings.NewReplacer("$REPO", server.URL, "$HOST", server.Listener.Addr().String()).Replace(ts.ReadFile(file))
					ts.Check(os.WriteFile(ts.MkAbs(file), []byte(expanded), 0o600))
				}
			},
		},
	})
}

// exampleRepository returns a folder with testdata/app, as version 1.2.3, and its index.
func exampleRepository(t *testing.T) string {
	t.Helper()
	chart, err := loader.Load("../../testdata/app")
	if err != nil {
		t.Fatal(err)
	}
	chart.Metadata.Version = "1.2.3"
	dir := t.TempDir()
	path, err := chartutil.Save(chart, dir)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	index := fmt.Sprintf("apiVersion: v1\nentries:\n  app: [{name: app, version: 1.2.3, digest: %x, urls: [app-1.2.3.tgz]}]\n", sha256.Sum256(archive))
	if err := os.WriteFile(filepath.Join(dir, "index.yaml"), []byte(index), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

const networkScript = `
expand flux.yaml monorepo/.helmvet.yaml deploy.sh umbrella/Chart.yaml strict/values.schema.json

# Without --fetch, nothing reaches the network.
exits 1 helmvet lint app --repo $REPO --version 1.2.3
stdout 'run once with --fetch'
exits 1 helmvet lint deploy.sh
stdout '\[chart-unavailable\]'
exits 1 helmvet lint umbrella
stdout '\[chart-unavailable\]'
exec helmvet lint strict --verbose --set a=1
stdout '\[not-checked\]'
exec helmvet lint plain --verbose -f $REPO/values.yaml --set-file a=$REPO/a.txt
stdout '\[not-checked\]'
connections none

# With it, only charts are downloaded.
exec helmvet lint strict --fetch --set a=1
exec helmvet lint plain --fetch -f $REPO/values.yaml --set-file a=$REPO/a.txt
connections none

exits 1 helmvet lint --fetch deploy.sh
stdout '^deploy.sh:2:\d+: error: extraArgs is a string'
connections some
exec helmvet lint --fetch umbrella
connections some
! exists umbrella/charts
! exists umbrella/Chart.lock

# Flux's insecure has a registry asked without TLS. This server then answers that it is none.
exits 1 helmvet lint --fetch flux.yaml
stdout 'oci://.*/one:1.0.0 could not be downloaded: the server answered 404'
stdout 'oci://.*/two:1.0.0 could not be downloaded: the server answered 404'

# An exact version is asked for again, since it may have been published again.
exec helmvet lint --fetch app --repo $REPO --version 1.2.3
connections some

stopserver
exits 1 helmvet lint --fetch --strict app --repo $REPO --version 1.2.3
stdout 'warning: an earlier download of .* was checked, since .* could not be downloaded'

# A copy in the repository never hides a download that fails.
cd monorepo
exec helmvet lint --strict --verbose
stdout 'info: charts/web was checked in place of the published web 3.0.0, which is not on this machine'
exits 1 helmvet lint --strict --fetch
stdout 'warning: charts/web was checked in place of the published web 3.0.0, since .* could not be downloaded'
cd ..

exits 1 helmvet lint deploy.sh
stdout '^deploy.sh:2:\d+: error: extraArgs is a string'
exits 1 helmvet lint umbrella --set app.extraArgs=--verbose
stdout 'app.extraArgs is a string'
exits 1 helmvet lint --fetch app --repo $REPO --version 2.0.0
stdout 'could not be downloaded'

-- deploy.sh --
helm repo add own $REPO
helm upgrade --install web own/app --version '^1' --set extraArgs=--verbose
-- umbrella/Chart.yaml --
apiVersion: v2
name: umbrella
version: 0.1.0
dependencies:
  - {name: app, version: 1.x, repository: "$REPO"}
-- flux.yaml --
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: one}
spec: {interval: 1h, insecure: true, url: "oci://$HOST/charts/one", ref: {tag: 1.0.0}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: two}
spec: {interval: 1h, insecure: true, type: oci, url: "oci://$HOST/charts"}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: one}
spec: {interval: 1h, chartRef: {kind: OCIRepository, name: one}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: two}
spec: {interval: 1h, chart: {spec: {chart: two, version: 1.0.0, sourceRef: {kind: HelmRepository, name: two}}}}
-- monorepo/.git/HEAD --
-- monorepo/.helmvet.yaml --
releases: [{chart: web, repo: "$REPO", version: 3.0.0}]
-- monorepo/charts/web/Chart.yaml --
{apiVersion: v2, name: web, version: 3.0.0}
-- strict/Chart.yaml --
{apiVersion: v2, name: strict, version: 0.1.0}
-- strict/values.schema.json --
{"properties": {"a": {"$ref": "$REPO/schema.json"}}}
-- plain/Chart.yaml --
{apiVersion: v2, name: plain, version: 0.1.0}
`
