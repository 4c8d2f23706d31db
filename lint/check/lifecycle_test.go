package check_test

import (
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/lint/internal/output/kube/kubetest"
)

// TestObstaclesAgreeWithRealHelm deploys each pair of charts in testdata/lifecycle.txtar. helmvet must
// report an error just if Helm fails or deletes data, and a warning just if the cluster then lacks something else.
func TestObstaclesAgreeWithRealHelm(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/lifecycle.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{"helm3", "helm4"} {
		t.Run(program, func(t *testing.T) {
			helm := client(t, program)
			server := kubetest.Start(t)
			if server == nil {
				t.Skip("there is no API server")
			}
			version, err := helm("version", "--template", "{{.Version}}")
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range writeLifecycles(t, archive) {
				deploy := func(verb, chart string) error {
					_, err := helm(append([]string{verb, name, chart, "--timeout=2s"}, server.HelmFlags...)...)
					return err
				}
				options := check.Options{Arguments: []string{name + "/new"}, Name: name, HelmVersion: version}
				failure := error(nil)
				if _, err := os.Stat(name + "/old"); err != nil {
					options.Arguments, options.Name = []string{"helm", "install", name, "./" + name + "/new"}, ""
					failure = deploy("install", name+"/new")
				} else if err := deploy("install", name+"/old"); err != nil {
					t.Fatalf("%s: %v", name, err)
				} else {
					options.From, failure = name+"/old", deploy("upgrade", name+"/new")
				}
				checkVerdict(t, name, run(t, options), failure, lacks(t, server, name))
			}
		})
	}
}

// writeLifecycles moves the test to a folder with the charts, and returns the names of the pairs.
func writeLifecycles(t *testing.T, archive *txtar.Archive) (names []string) {
	t.Helper()
	files := map[string]string{}
	for _, file := range archive.Files {
		name, rest, _ := strings.Cut(file.Name, "/")
		if state, _, isInChart := strings.Cut(rest, "/"); isInChart {
			files[name+"/"+state+"/Chart.yaml"] = "{apiVersion: v2, name: app, version: 1.0.0}"
		}
		files[file.Name], names = strings.ReplaceAll(string(file.Data), "NAME", name), append(names, name)
	}
	noise := make([]byte, 900_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	files["large/new/noise"], files["fitting/new/noise"] = string(noise), string(noise[:700_000])
	inFolder(t, files)
	return slices.Compact(names)
}

// lacks reports whether the server lacks what a pair's file wanted names: an object's path, and a pattern for it.
func lacks(t *testing.T, server *kubetest.Server, name string) bool {
	t.Helper()
	wanted, err := os.ReadFile(name + "/wanted")
	if err != nil {
		return false
	}
	path, pattern, _ := strings.Cut(strings.TrimSpace(string(wanted)), " ")
	reply := server.Send(t, http.MethodGet, path, nil)
	return !reply.IsTaken || !regexp.MustCompile(pattern).MatchString(reply.Body) || strings.Contains(reply.Body, "deletionTimestamp")
}

func checkVerdict(t *testing.T, name string, result *check.Result, failure error, isDamaged bool) {
	t.Helper()
	var gravest lint.Severity
	for _, f := range result.Findings {
		if f.Severity.Rank() > gravest.Rank() && f.Severity != lint.Info {
			gravest = f.Severity
		}
	}
	var want lint.Severity
	switch {
	case name == "early" && failure != nil, isDamaged && failure == nil && !strings.HasPrefix(name, "data-"):
		want = lint.Warning // Of the first, nobody knows whether it is a first install.
	case name == "twice" && failure == nil:
		want = lint.Warning
	case failure != nil || isDamaged:
		want = lint.Error
	}
	if gravest != want {
		t.Errorf("%s: want %q, since Helm says %v and damage is %t; helmvet has %s", name, want, failure, isDamaged, summary(result.Findings))
	}
}
