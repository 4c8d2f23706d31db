package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"helmvet": main})
}

// TestScripts runs the end-to-end tests. Besides testscript's own commands,
// a script has:
//
//	examplechart DIR      copy testdata/app to DIR
//	exits CODE PROG ARG…  like exec, but expect exactly this exit code
//	checkout DIR          copy helmvet's source to DIR, and let go build it
//	actionstep ID FILE    write the script of a step of action.yml to FILE
//
// The condition [client:PROG] holds if the program is installed.
func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(checkout, "testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("TOFU_PLUGINS", os.Getenv("HELMVET_TOFU_PLUGINS"))
			return isolateHome(env)
		},
		Condition: clientCondition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"examplechart": exampleChart,
			"exits":        exits,
			"checkout":     copyCheckout,
			"actionstep":   actionStep,
		},
	})
}

// isolateHome gives the script an empty home outside $WORK, where a scan of
// the working folder does not meet it.
func isolateHome(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "helmvet-home")
	if err != nil {
		return err
	}
	env.Defer(func() { os.RemoveAll(home) })
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("APPDATA", filepath.Join(home, ".config"))
	env.Setenv("LOCALAPPDATA", filepath.Join(home, ".cache"))
	env.Setenv("XDG_CACHE_HOME", filepath.Join(home, ".cache"))
	return nil
}

func exampleChart(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: examplechart DIR")
	}
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join(ts.Getenv("CHECKOUT"), "testdata", "app"))))
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROG ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
