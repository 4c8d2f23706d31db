package check_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// A typing is a value with the ways to type its key and its text for --set. The first of each is correct.
type typing struct {
	values      map[string]any
	keys, texts []string
}

func someOf(random *rand.Rand, least int, words ...string) []string {
	random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return words[:least+random.IntN(len(words)-least+1)]
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value) // Helm values can all be written as JSON.
	return string(encoded)
}

func flagsTyping(random *rand.Rand) typing {
	flags := someOf(random, 2, "--token-ttl=0", "--verbose", "--url=http://db:80/a", "--ratio=0.5")
	tight, loose := strings.Join(flags, ","), strings.Join(flags, ", ")
	return typing{map[string]any{"extraArgs": flags}, []string{"extraArgs"}, []string{
		"{" + tight + "}", "{" + loose + "}", "[" + loose + "]", "['" + strings.Join(flags, "', '") + "']",
		asJSON(flags), tight, strings.Join(flags, " "),
	}}
}

func annotationTyping(random *rand.Rand) typing {
	name := someOf(random, 1, "example.com/allow", "nginx.ingress.kubernetes.io/list")[0]
	value := strings.Join(someOf(random, 1, "10.0.0.0/8", "a.example.com", "GET"), ",")
	keys := []string{
		"podAnnotations." + strings.ReplaceAll(name, ".", `\.`), "podAnnotations." + name,
		`podAnnotations."` + name + `"`, `podAnnotations["` + name + `"]`,
	}
	texts := slices.Compact([]string{strings.ReplaceAll(value, ",", `\,`), value})
	return typing{map[string]any{"podAnnotations": map[string]string{name: value}}, keys, texts}
}

// setSources are the ways to declare one key and its text. A flag has no file.
var setSources = []struct {
	file    string
	content func(key, text string) string
}{
	{},
	{"deploy.sh", func(key, text string) string {
		return "helm upgrade --install web ./app --set '" + strings.ReplaceAll(key+"="+text, "'", `'\''`) + "'\n"
	}},
	{"main.tf", func(key, text string) string {
		const release = "resource \"helm_release\" \"web\" {\n  name = \"web\"\n  chart = \"./app\"\n"
		return release + fmt.Sprintf("  set {\n    name = %q\n    value = %q\n  }\n}\n", key, text)
	}},
	{"application.yaml", func(key, text string) string {
		return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec:\n  source:\n" +
			"    repoURL: https://example.com/a.git\n    path: app\n    helm:\n      parameters:\n" +
			fmt.Sprintf("        - name: %q\n          value: %q\n", key, text)
	}},
}

func write(t *testing.T, file string, content []byte) {
	t.Helper()
	if err := os.WriteFile(file, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

func objectsOf(t *testing.T, arguments ...string) string {
	t.Helper()
	rendering, err := new(check.Session).Render(t.Context(), check.Options{Arguments: arguments})
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(rendering.Text, "release-name", "web")
}

// mended returns the findings of a release, and its arguments after the fix of the first.
func mended(t *testing.T, arguments []string) ([]lint.Finding, []string) {
	t.Helper()
	findings := slices.DeleteFunc(run(t, check.Options{Arguments: arguments}).Findings, func(f lint.Finding) bool {
		return f.Severity == lint.Info
	})
	if len(findings) == 0 || findings[0].Fix == nil {
		return findings, arguments
	}
	if change := findings[0].Fix.Arguments; change != nil {
		return findings, slices.Concat(arguments[:change.Start], change.With, arguments[change.End:])
	}
	for _, rewrite := range run(t, check.Options{Arguments: arguments, Fix: check.FixUnsafe}).Rewrites {
		write(t, arguments[0], rewrite.New)
	}
	return findings, arguments
}

func TestAMistypedValueIsOneFindingWhoseFixGivesWhatWasMeant(t *testing.T) {
	enterProject(t)
	random := rand.New(rand.NewPCG(7, 8))
	for range 150 {
		typed := []func(*rand.Rand) typing{flagsTyping, annotationTyping}[random.IntN(2)](random)
		write(t, "meant.json", []byte(asJSON(typed.values)))
		want := objectsOf(t, "app", "-f", "meant.json")
		source := setSources[random.IntN(len(setSources))]
		declare := func(key, text string) []string {
			if source.file == "" {
				return []string{"app", "--set", key + "=" + text}
			}
			write(t, source.file, []byte(source.content(key, text)))
			return []string{source.file}
		}
		if findings, _ := mended(t, declare(typed.keys[0], typed.texts[0])); len(findings) > 0 {
			t.Errorf("%s: the correct %s=%s gives %s", source.file, typed.keys[0], typed.texts[0], findings[0].Message)
		}

		key, text := typed.keys[random.IntN(len(typed.keys))], typed.texts[random.IntN(len(typed.texts))]
		if hasOneSlip := key == typed.keys[0] || text == typed.texts[0]; hasOneSlip && random.IntN(2) == 0 {
			text = `"` + text + `"`
		}
		findings, arguments := mended(t, declare(key, text))
		if len(findings) > 1 || objectsOf(t, arguments...) != want {
			t.Errorf("%s: %s=%s is not mended by one fix: %+v", source.file, key, text, findings)
		}
	}
}
