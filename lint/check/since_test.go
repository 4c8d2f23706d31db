package check_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A slot is a place in a repository with the texts that it may have. An empty one deletes the file.
type slot struct {
	file  string
	texts []string
}

const widgetCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true,
storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: string, enum: [%s]}}}}}]}}`

const helmRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: flux}
spec:
  chart: {spec: {chart: ./widget, sourceRef: {kind: GitRepository, name: flux-system}}}
  valuesFrom: [{kind: ConfigMap, name: settings}]
  values:
    %s
`

const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {values.yaml: 'size: %s'}\n"

var slots = []slot{
	{"widget/Chart.yaml", []string{"{apiVersion: v2, name: widget, version: 1.0.0, kubeVersion: '>=1.30.0'}"}},
	{"widget/values.yaml", []string{"size: small"}},
	{"widget/templates/a.yaml", []string{
		"apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nsize: {{ .Values.size }}\n{{ tpl (.Files.Get `motd.md`) . }}",
	}},
	{"widget/motd.md", []string{"", "# hello", `{{ fail "no" }}`}},
	{"crd.yaml", []string{"", fmt.Sprintf(widgetCRD, "small, large"), fmt.Sprintf(widgetCRD, "small, big")}},
	{".helmvet.yaml", []string{"", "rules: {unknown-key: off}", "rules: {unknown-key: error}", "kubeVersion: '1.29'", "ignoreKeys: [hue]"}},
	{"team/.helmvet.yaml", []string{"releases: [{name: team, chart: ../widget, values: [a.yaml]}]"}},
	{"team/a.yaml", []string{"", "size: large", "hue: red", "hue: red # helmvet:ignore unknown-key"}},
	{"flux/release.yaml", []string{fmt.Sprintf(helmRelease, "hue: red"), fmt.Sprintf(helmRelease, "hue: red # helmvet:ignore unknown-key")}},
	{"flux/settings.yaml", []string{"", fmt.Sprintf(settings, "settings", "large"), fmt.Sprintf(settings, "other", "large")}},
	{"tf/main.tf", []string{`variable "size" { default = "huge" }
resource "helm_release" "a" {
  name = "tf"
  chart = "../widget"
  set = [{ name = "size", value = var.size }]
}`}},
	{"tf/a.auto.tfvars", []string{"", `size = "small"`}},
	{"tf/envs/prod.tfvars", []string{"", `size = "large"`, `size = "big"`}},
}

// TestAChangeIsLookedAtWhole edits a repository at random. Both --since and a hook must
// find each error and warning that a full run has after the edit, and did not have before.
func TestAChangeIsLookedAtWhole(t *testing.T) {
	git := client(t, "git")
	inFolder(t, nil)
	must := func(arguments ...string) {
		if _, err := git(append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...); err != nil {
			t.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	fill := func(s slot) (exists bool) {
		content := s.texts[random.IntN(len(s.texts))]
		if _ = os.Remove(s.file); content != "" { // It may not be there.
			_ = os.MkdirAll(filepath.Dir(s.file), 0o755) // The write says if that fails.
			write(t, s.file, []byte(content))
		}
		return content != ""
	}
	must("init", "-q")
	for _, s := range slots {
		fill(s)
	}
	before, compared := seriousFindings(t, check.Options{}), 0
	for range 100 {
		must("add", "-A")
		must("commit", "-q", "--allow-empty", "-m", "next")
		hook, edited := check.Options{Staged: true}, slots[3+random.IntN(len(slots)-3)]
		if fill(edited) {
			hook.Arguments = []string{edited.file}
		}
		after := seriousFindings(t, check.Options{})
		sinceHook := hook
		sinceHook.Since = "HEAD"
		for _, options := range []check.Options{{Since: "HEAD"}, hook, sinceHook} {
			found := seriousFindings(t, options)
			for _, finding := range after {
				if slices.Contains(before, finding) {
					continue
				}
				if compared++; !slices.Contains(found, finding) {
					t.Errorf("after an edit of %s, a run with %+v misses %s", edited.file, options, finding)
				}
			}
		}
		before = after
	}
	if compared < 30 {
		t.Errorf("the edits have brought only %d findings about", compared)
	}
}

func seriousFindings(t *testing.T, options check.Options) (all []string) {
	t.Helper()
	for _, f := range run(t, options).Findings {
		// A comment that silences nothing is reported only with its own file.
		if f.Severity != lint.Info && f.Rule != "unused-ignore" {
			all = append(all, fmt.Sprint(f.Location.File, " ", f.Severity, " ", f.Rule, " ", f.Key))
		}
	}
	return all
}
