package helmcli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

func TestCommand(t *testing.T) {
	// A ? is an unknown word. The summary is: name, chart, layers, broken rules.
	for line, want := range map[string]string{
		"helm upgrade -in shop web ./c --set=a=1":                      "web c [a=1]",
		"helm -n shop --debug upgrade web ./c --wait --set a=1":        "web c [a=1]",
		"helm upgrade -i web ./c --server-side false":                  "web c",
		"helm install web ./c --server-side --set a=1":                 "web c [a=1]",
		"helm install web ./c --set-string b=2 --set a=1":              "web c [a=1] [b=2]",
		"helm upgrade web ./c":                                         "web c [?]",
		"helm upgrade web ./c --reuse-values --set a=1":                "web c [?] [a=1]",
		"helm upgrade web ./c --reuse-values --reset-values":           "web c",
		"helm install ./c -g":                                          "? c",
		"helm template ./c":                                            " c",
		"helm install web c --repo https://r.invalid ?":                "web https://r.invalid/c [?]",
		"helm install ? c --repo https://r.invalid":                    "? https://r.invalid/c",
		"helm install web ? extra":                                     "web ? !not-checked",
		"helm install web oci://?/c":                                   "web oci://?/c",
		"helm install web ./c --? x":                                   "web c [?]",
		"helm install web ./c --dry-run server":                        "web c !stray-argument",
		"helm install --name web ./c":                                  "web c [?] !unknown-flag",
		"helm install web ./c -set a=1":                                "web c !stray-argument",
		"helm install ./c":                                             " c !missing-argument",
		"helm install web ./c --set":                                   "web c [] !missing-argument",
		"helm install web ./c --help":                                  "none",
		"helm diff upgrade web ./c":                                    "none",
		"helm plugin install https://plugins.invalid/diff --version 1": "none",
	} {
		own := JoinArguments(strings.Fields(strings.ReplaceAll(line, "?", text.StandIn)))
		snapshot := workspace.New([]*text.File{own})
		got := "none"
		if release := OwnLine(snapshot).Command(); release != nil {
			got = release.Name + " " + release.Chart.String()
			for _, layer := range release.Layers {
				got += " [" + layer.Text.String() + "]"
			}
			for _, p := range release.Problems {
				got += " !" + p.Rule.String()
			}
		}
		if got = strings.ReplaceAll(got, text.StandIn, "?"); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestFlagsAgreeWithHelm(t *testing.T) {
	for _, program := range []string{"helm3", "helm4"} {
		t.Run(program, func(t *testing.T) { compareFlags(t, program) })
	}
}

func compareFlags(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("HELMVET_REQUIRE_CLIENTS") == "" {
		t.Skip(err)
	}
	usage := regexp.MustCompile(`(?m)^ +(?:-(\w), )?(--[\w-]+)( \S+)?  `)
	for _, verb := range []string{"install", "upgrade", "template"} {
		help, err := exec.Command(program, verb, "--help").Output()
		flags := usage.FindAllStringSubmatch(string(help), -1)
		if err != nil || len(flags) < 40 {
			t.Fatalf("helm %s --help lists %d flags: %v", verb, len(flags), err)
		}
		for _, match := range flags {
			short, name, valueType := match[1], match[2], match[3]
			needsValue := valueType != "" && !strings.Contains(valueType, "[=")
			if !isKnownFlag(name) || takesValue(name, verb) != needsValue || short != "" && longNames[short[0]] != name {
				t.Errorf("the table is wrong about helm %s%s", verb, match[0])
			}
		}
	}
}
