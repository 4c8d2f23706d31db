package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

func sortLintArguments(line string, skip int) arguments {
	return sortArguments(strings.Fields(line), newLint(nil).Flags(), newHelmFlags(), skip)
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
		if got := strings.Join(sortLintArguments(test.typed, test.skip).forDriver(), " "); got != test.want {
			t.Errorf("of %q the driver gets %q, want %q", test.typed, got, test.want)
		}
	}
}

func TestRenumberedEditKeepsOwnFlags(t *testing.T) {
	a := sortLintArguments("--strict app --set a=1 --name web --set b=2 --verbose", 0)
	for _, test := range []struct {
		start, end int
		want       string
	}{
		{1, 2, "--strict app NEW a=1 --name web --set b=2 --verbose"},
		{3, 5, "--strict app --set a=1 --name web NEW --verbose"},
		{1, 5, "--strict app NEW --name web --verbose"},
		{5, 5, "--strict app --set a=1 --name web --set b=2 NEW --verbose"},
	} {
		edit := a.renumberEdit(lint.ArgumentEdit{Start: test.start, End: test.end, With: []string{"NEW"}})
		if got := strings.Join(slices.Concat(a.typed[:edit.Start], edit.With, a.typed[edit.End:]), " "); got != test.want {
			t.Errorf("replacing %d to %d gives %q, want %q", test.start, test.end, got, test.want)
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
