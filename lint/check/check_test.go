package check_test

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// inFolder moves a test to a new folder with some files, and the example chart in app.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "app"), os.DirFS(exampleChart)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

var exampleChart, _ = filepath.Abs("../../testdata/app")

func run(t *testing.T, options check.Options) *check.Result {
	t.Helper()
	result, err := check.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func rulesOf(result *check.Result) (names []string) {
	for _, f := range result.Findings {
		names = append(names, f.Rule)
	}
	return names
}

func TestACallersRuleHidesNoOther(t *testing.T) {
	inFolder(t, map[string]string{"prod.yaml": "replicaCont: 2\nowner: me # helmvet:ignore everything,unknown-key\n"})
	everything := lint.Rule{Name: "everything", Severity: lint.Warning, Run: func(p *lint.Pass) {
		for o := range p.Overrides {
			p.Report(lint.Diagnostic{Override: o, Message: "seen"})
		}
		p.Report(lint.Diagnostic{Message: "about the whole release"})
	}}
	options := check.Options{Arguments: []string{"app", "-f", "prod.yaml"}, Rules: []lint.Rule{everything}}
	if got, want := rulesOf(run(t, options)), []string{"everything", "unknown-key", "everything"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	options.Rules[0].Name = "unknown-key"
	if _, err := check.Run(t.Context(), options); err == nil {
		t.Error("a rule may take the name of a built-in one")
	}
}

func TestHelmsLogStaysOutOfTheCallers(t *testing.T) {
	inFolder(t, nil)
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)

	// Helm warns that it cannot put a string in place of a map, and quotes both.
	run(t, check.Options{Arguments: []string{"app", "--set", "database=hunter-two"}})
	log.Print("the caller's own")
	if lines := strings.Count(logged.String(), "\n"); lines != 1 || !strings.Contains(logged.String(), "the caller's own") {
		t.Errorf("the log holds %q", &logged)
	}
}

func TestASessionSeesAChartChange(t *testing.T) {
	inFolder(t, nil)
	session, options := &check.Session{}, check.Options{Arguments: []string{"app"}}
	for _, step := range []struct {
		template string
		findings int
	}{{"", 0}, {"{{ upper 1 }}", 1}, {"", 0}} {
		options.Unsaved = map[string][]byte{"app/templates/service.yaml": []byte(step.template)}
		result, err := session.Run(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := rulesOf(result); len(got) != step.findings {
			t.Errorf("with the template %q, the findings are %q", step.template, got)
		}
	}
}

// The cost is counted in allocations, which do not depend on the machine.
func TestTenTimesTheMistakesCostAtMostFifteenTimes(t *testing.T) {
	const application = "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a%d}\n" +
		"spec: {source: {repoURL: 'https://example.com/x.git', path: app, helm: {valuesObject: {podAnnotations: {a: true}}}}}"
	const resource = "resource \"helm_release\" \"a%d\" {\n  name = \"a%[1]d\"\n  chart = \"./app\"\n  set = [{ name = \"motd\", value = \"a,b\" }]\n}"
	const oneRelease = "releases: [{chart: app, values: [prod.yaml]}]"
	for name, files := range map[string]func(n int) map[string]string{
		"Terraform": func(n int) map[string]string { return map[string]string{"main.tf": lines(n, resource)} },
		"Argo CD":   func(n int) map[string]string { return map[string]string{"apps.yaml": lines(n, application)} },
		"script": func(n int) map[string]string {
			return map[string]string{"deploy.sh": lines(n, "helm upgrade -i a%d ./app --set replicaCont=2")}
		},
		"one map": func(n int) map[string]string {
			return map[string]string{".helmvet.yaml": oneRelease, "prod.yaml": "podAnnotations:\n" + lines(n, "  key%d: true")}
		},
		"one list": func(n int) map[string]string {
			return map[string]string{".helmvet.yaml": oneRelease, "prod.yaml": "extraEnv:\n" + lines(n, "- {name: V%d, value: true}")}
		},
		"shared file": func(n int) map[string]string {
			return map[string]string{".helmvet.yaml": "releases:\n" + lines(n, "- {name: a%d, chart: app, values: [prod.yaml]}"), "prod.yaml": "replicaCont: 2"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			cost := func(n int) float64 {
				inFolder(t, files(n))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				result := run(t, check.Options{})
				runtime.ReadMemStats(&after)
				fixed := 0
				for _, f := range result.Findings {
					if f.Fix != nil {
						fixed += len(f.Releases)
					}
				}
				if fixed != n {
					t.Errorf("%d of %d mistakes are reported with a fix", fixed, n)
				}
				return float64(after.Mallocs - before.Mallocs)
			}
			if ratio := cost(300) / cost(30); ratio > 15 {
				t.Errorf("300 mistakes cost %.1f times as much as 30", ratio)
			}
		})
	}
}
