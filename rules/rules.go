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
	return slices.Concat(inputRules(), failureRules(), silentRules(), terraformRules(), gitOpsRules(), shellRules())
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
		rule("invalid-release", lint.Error, nil),
		rule("kube-version", lint.Error, nil),
		rule("limit-exceeded", lint.Error, nil),
		rule("untraced-failure", lint.Error, nil),
		rule("not-checked", lint.Warning, nil),
		rule("duplicate-key", lint.Warning, nil),
		rule("ignored-document", lint.Warning, nil),
		rule("unused-ignore", lint.Warning, nil),
	}
}

// failureRules explain what stops a deploy. Each failure goes to the first
// rule that reports it: the first two leave only failures with a culprit, and
// the last one takes any.
func failureRules() []lint.Rule {
	return []lint.Rule{
		rule("chart-fault", lint.Error, chartFault),
		rule("missing-value", lint.Error, missingValue),
		rule("broken-tpl", lint.Error, brokenTpl),
		rule("unknown-field", lint.Warning, unknownField),
		rule("quoted-set-value", lint.Error, quotedSetValue),
		rule("unescaped-dot", lint.Error, unescapedDot),
		rule("indexed-set", lint.Warning, indexedSet),
		rule("weak-template", lint.Error, weakTemplate),
		rule("wrong-type", lint.Error, wrongType),
		rule("invalid-value", lint.Error, invalidValue),
	}
}

// silentRules find what deploys, but not as meant. An override too goes to
// the first rule that reports it.
func silentRules() []lint.Rule {
	return []lint.Rule{
		rule("mangled-value", lint.Warning, mangledValue),
		rule("go-syntax", lint.Warning, goSyntax),
		rule("unknown-key", lint.Warning, unknownKey),
		rule("overruled-global", lint.Warning, overruledGlobal),
		rule("truthy-string", lint.Warning, truthyString),
		rule("ignored-zero", lint.Warning, ignoredZero),
		rule("lost-backslash", lint.Warning, lostBackslash),
		rule("folded-certificate", lint.Warning, foldedCertificate),
		rule("unrendered-template", lint.Warning, unrenderedTemplate),
		rule("tiny-quantity", lint.Warning, tinyQuantity),
		rule("empty-map", lint.Warning, emptyMap),
		rule("replaced-list", lint.Info, replacedList),
		rule("same-as-default", lint.Info, sameAsDefault),
		rule("switched-off", lint.Info, switchedOff),
	}
}
