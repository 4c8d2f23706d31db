package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
	"github.com/helmvet/helmvet/rules"
)

// noExample is what a doc says in place of examples.
const noExample = "No small example triggers this rule."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```\\w+ ?(\\S*)\n(.*?)^```$")
	namedFence  = regexp.MustCompile("(?m)^```(\\w+) (\\S+)$")
)

// TestExamples runs the Wrong and then the Right part of each doc, in a folder
// with testdata/app at ./app. A fenced block with a name after its language is
// that file, and one without is the command. Both stay until they are given again.
func TestExamples(t *testing.T) {
	chart, err := filepath.Abs("../testdata/app")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All() {
		if strings.Contains(rule.Doc, noExample) {
			continue
		}
		t.Run(rule.Name, func(t *testing.T) {
			_, examples, _ := strings.Cut(rule.Doc, "\nWrong:\n")
			wrong, right, _ := strings.Cut(examples, "\nRight:\n")
			isolate(t)
			if err := os.CopyFS("app", os.DirFS(chart)); err != nil {
				t.Fatal(err)
			}
			ofRule := func(f lint.Finding) bool { return f.Rule == rule.Name }

			var e example
			if findings := e.run(t, wrong); !slices.ContainsFunc(findings, ofRule) {
				t.Errorf("Wrong does not report the rule, but:%s", list(findings))
			}
			findings := slices.DeleteFunc(e.run(t, right), func(f lint.Finding) bool { return f.Severity == lint.Info && !ofRule(f) })
			if len(findings) > 0 {
				t.Errorf("Right reports:%s", list(findings))
			}
		})
	}
}

// isolate moves a test to an empty folder, away from the user's charts and settings.
func isolate(t *testing.T) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc([]string{"HELM", "KUBE", "TF_", "XDG_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		t.Setenv(name, home)
	}
	t.Chdir(t.TempDir())
}

// An example holds the command that a doc gave last.
type example struct{ command string }

// run writes the files of one part of a doc, and checks them.
func (e *example) run(t *testing.T, part string) []lint.Finding {
	t.Helper()
	blocks := fencedBlock.FindAllStringSubmatch(part, -1)
	if len(blocks) == 0 {
		t.Fatalf("the doc needs fenced blocks after Wrong: and after Right:, or the words %q", noExample)
	}
	for _, block := range blocks {
		name, content := block[1], block[2]
		if name == "" {
			e.command = content
			continue
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	variables, arguments := e.words(t)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
		defer t.Setenv(name, "") // Right has only the variables of its own command.
	}
	options := check.Options{Arguments: arguments}
	if i := slices.Index(arguments, "--from"); i >= 0 {
		options.From, options.Arguments = arguments[i+1], slices.Concat(arguments[:i], arguments[i+2:])
	}
	result, err := check.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// words returns what stands before and after "helmvet lint" in the command.
func (e *example) words(t *testing.T) (variables, arguments []string) {
	t.Helper()
	if e.command == "" {
		if _, err := os.Stat("prod.yaml"); err == nil {
			return nil, []string{"app", "-f", "prod.yaml"}
		}
		return nil, []string{"."}
	}
	words, err := shell.Fields(e.command, nil)
	program := slices.Index(words, "helmvet")
	if err != nil || program < 0 || slices.Index(words, "lint") != program+1 {
		t.Fatalf("%q is not a helmvet lint command (%v)", e.command, err)
	}
	return words[:program], slices.DeleteFunc(words[program+2:], func(word string) bool { return word == "--" })
}

func list(findings []lint.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "\n%s:%d: %s: %s [%s]", f.Location.File, f.Location.Line, f.Severity, f.Message, f.Rule)
	}
	return out.String()
}
