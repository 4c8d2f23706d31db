package rules_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/rules"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestRulesAndDocsPairUp(t *testing.T) {
	var names []string
	for _, rule := range rules.All() {
		if slices.Contains(names, rule.Name) {
			t.Errorf("two rules are named %s", rule.Name)
		}
		names = append(names, rule.Name)
		if !strings.HasSuffix(summary(rule), ".") || !strings.HasPrefix(rule.Doc, summary(rule)+"\n\n") {
			t.Errorf("%s.md must exist, and start with a sentence on a line of its own", rule.Name)
		}
	}
	docs, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, doc := range docs {
		if !slices.Contains(names, strings.TrimSuffix(doc, ".md")) {
			t.Errorf("%s describes no rule", doc)
		}
	}
}

func TestPageIsCurrent(t *testing.T) {
	const file = "../docs/rules.md"
	want := page(rules.All())
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(stored), "\r\n", "\n") != want {
		t.Error("docs/rules.md is stale; run go test ./rules -update")
	}
}

func summary(rule lint.Rule) string {
	first, _, _ := strings.Cut(rule.Doc, "\n")
	return first
}

const introduction = `<!-- Made from rules/*.md by "go test ./rules -update". Edit those files. -->

# Rules

An error stops the deploy. A warning deploys, but not as meant. An info is often intended, and text output shows it only with
%[1]s--verbose%[1]s. The table gives each rule's usual severity; [the configuration](configuration.md) can change it.

%[1]shelmvet rules NAME%[1]s prints one of these entries. The examples run as tests, with the chart [testdata/app](../testdata/app) at %[1]s./app%[1]s.

| Rule | Severity | Finds |
| --- | --- | --- |
`

// page returns the text of docs/rules.md.
func page(all []lint.Rule) string {
	slices.SortFunc(all, func(a, b lint.Rule) int { return strings.Compare(a.Name, b.Name) })
	var out strings.Builder
	fmt.Fprintf(&out, introduction, "`")
	for _, rule := range all {
		fmt.Fprintf(&out, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, strings.ReplaceAll(summary(rule), "|", `\|`))
	}
	for _, rule := range all {
		// A rendered page does not show the file name in a fence, so it moves into a comment.
		fmt.Fprintf(&out, "\n## %s\n\n%s", rule.Name, namedFence.ReplaceAllString(rule.Doc, "```$1\n# $2"))
	}
	return out.String()
}
