package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint/check"
)

func passedOf(line string, skip int) []string {
	return forDriver(strings.Fields(line), newLint(nil).Flags(), newHelmFlags(), skip)
}

func TestSortArguments(t *testing.T) {
	for _, test := range []struct {
		typed string
		skip  int
		want  string
	}{
		{"--strict app --format json -f a.yaml --name=web --set a=1", 0, "app -f a.yaml --set a=1"},
		{"app -fa.yaml -n=x --set=a=1 --is-upgrade --fix", 0, "app -fa.yaml -n=x --set=a=1 --is-upgrade"},
		{"app --set --format --name --set -f - --set --", 0, "app --set --format -f - --set --"},
		{"--timeout 1s -- helm upgrade --timeout 5m -- web app", 0, "helm upgrade --timeout 5m -- web app"},
		{"-f a.yaml image.tag app", 1, "-f a.yaml app"},
	} {
		passed := slices.DeleteFunc(passedOf(test.typed, test.skip), func(word string) bool { return !isForDriver(word) })
		if got := strings.Join(passed, " "); got != test.want {
			t.Errorf("of %q the driver gets %q, want %q", test.typed, got, test.want)
		}
	}
}

func TestFindsStandardInput(t *testing.T) {
	for line, want := range map[string]bool{
		"app -f -":                                 true,
		"app -f-":                                  true,
		"app --values=a.yaml,-":                    true,
		"app --set-file a=x,b=-":                   true,
		"helm upgrade -i --wait web app -f -":      true,
		"helm upgrade web app --atomic -f -":       true,
		"app -f a-.yaml --set a=- --set-file a=-x": false,
		"app --set-literal -f -":                   false,
	} {
		if got := slices.Contains(streamsIn(check.Options{Arguments: strings.Fields(line)}), "-"); got != want {
			t.Errorf("%q names standard input: %v", line, got)
		}
	}
}
