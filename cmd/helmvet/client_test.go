package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"
)

// clientsRequired is set by .ci/run, which installs the real clients. It turns
// a missing one from a skipped test into a failed one.
var clientsRequired = os.Getenv("HELMVET_REQUIRE_CLIENTS") != ""

// clientCondition adds [client:PROG], and [ci] for tests that are too slow to
// run unasked.
func clientCondition(condition string) (bool, error) {
	if condition == "ci" {
		return clientsRequired, nil
	}
	program, ok := strings.CutPrefix(condition, "client:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	_, err := exec.LookPath(program)
	if clientsRequired {
		return true, err
	}
	return err == nil, nil
}

// copyCheckout copies the files as they are, committed or not. Builds in the
// script then share the caches and settings of the build under test.
func copyCheckout(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: checkout DIR")
	}
	from, to := ts.Getenv("CHECKOUT"), ts.MkAbs(args[0])
	for _, folder := range []string{".ci", ".github", "cmd", "lint", "rules"} {
		ts.Check(os.CopyFS(filepath.Join(to, folder), os.DirFS(filepath.Join(from, folder))))
	}
	for _, file := range []string{".pre-commit-hooks.yaml", "LICENSE", "README.md", "action.yml", "go.mod", "go.sum", "plugin.yaml"} {
		ts.Check(os.WriteFile(filepath.Join(to, file), []byte(ts.ReadFile(filepath.Join(from, file))), 0o666))
	}

	printed, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED", "GOOS", "GOARCH").Output()
	ts.Check(err)
	var settings map[string]string
	ts.Check(json.Unmarshal(printed, &settings))
	for name, value := range settings {
		ts.Setenv(name, value)
	}
	ts.Setenv("GOPROXY", "off")
}

func actionStep(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: actionstep ID FILE")
	}
	var action struct {
		Runs struct{ Steps []struct{ ID, Run string } }
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("CHECKOUT"), "action.yml"))), &action))
	for _, step := range action.Runs.Steps {
		if step.ID == args[0] {
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(step.Run), 0o666))
			return
		}
	}
	ts.Fatalf("action.yml has no step %q", args[0])
}
