// Package rules holds helmvet's rules. Each has its doc beside it, in a file
// named after the rule, and the examples in that doc run as tests.
package rules

import (
	"embed"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

//go:embed *.md
var docs embed.FS

// rule describes a rule. Its run function is nil if its findings come from
// reading the user's files or loading the chart.
func rule(name string, severity lint.Severity, run func(*lint.Pass)) lint.Rule {
	doc, _ := docs.ReadFile(name + ".md") // A test sees to it that each rule has one.
	return lint.Rule{Name: name, Severity: severity, Doc: strings.ReplaceAll(string(doc), "\r\n", "\n"), Run: run}
}

// All returns every rule, in the order in which they run.
func All() []lint.Rule {
	return slices.Concat(inputRules(), terraformRules(), gitOpsRules(), shellRules())
}

// inputRules are reported while the user's files and the chart are read.
func inputRules() []lint.Rule {
	return []lint.Rule{
		rule("values-syntax", lint.Error, nil),
		rule("set-syntax", lint.Error, nil),
		rule("file-syntax", lint.Error, nil),
		rule("unreadable-file", lint.Error, nil),
		rule("stray-argument", lint.Error, nil),
		rule("chart-unavailable", lint.Error, nil),
		rule("limit-exceeded", lint.Error, nil),
		rule("not-checked", lint.Warning, nil),
		rule("duplicate-key", lint.Warning, nil),
		rule("ignored-document", lint.Warning, nil),
	}
}
