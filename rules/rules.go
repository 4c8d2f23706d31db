// Package rules holds helmvet's rules. Each has its doc beside it, in a file
// named after the rule, and the examples in that doc run as tests.
package rules

import (
	"embed"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
)

//go:embed *.md
var docs embed.FS

// builtIn describes a rule. Its run function is nil if its findings come from
// reading the user's files or loading the chart.
func builtIn(name rule.Name, severity lint.Severity, run func(*lint.Pass)) lint.Rule {
	doc, _ := docs.ReadFile(name.String() + ".md") // A test sees to it that each rule has one.
	return lint.Rule{Name: name.String(), Severity: severity, Doc: strings.ReplaceAll(string(doc), "\r\n", "\n"), Run: run}
}

// All returns every rule, in the order in which they run.
func All() []lint.Rule {
	return slices.Concat(inputRules(), failureRules(), silentRules(), upgradeRules(), terraformRules(), gitOpsRules(), shellRules())
}

// inputRules are reported while the user's files and the chart are read.
func inputRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.ValuesSyntax, lint.Error, nil),
		builtIn(rule.SetSyntax, lint.Error, nil),
		builtIn(rule.UnescapedDot, lint.Error, nil),
		builtIn(rule.LostBackslash, lint.Warning, nil),
		builtIn(rule.FileSyntax, lint.Error, nil),
		builtIn(rule.UnreadableFile, lint.Error, nil),
		builtIn(rule.StrayArgument, lint.Error, nil),
		builtIn(rule.ChartUnavailable, lint.Error, nil),
		builtIn(rule.InvalidRelease, lint.Error, nil),
		builtIn(rule.KubeVersion, lint.Error, nil),
		builtIn(rule.LimitExceeded, lint.Error, nil),
		builtIn(rule.UntracedFailure, lint.Error, nil),
		builtIn(rule.UnexpandedVariable, lint.Warning, nil),
		builtIn(rule.NotChecked, lint.Warning, nil),
		builtIn(rule.ChartVersion, lint.Warning, nil),
		builtIn(rule.DuplicateKey, lint.Warning, nil),
		builtIn(rule.IgnoredDocument, lint.Warning, nil),
		builtIn(rule.UnusedIgnore, lint.Warning, nil),
	}
}

// failureRules explain what stops a deploy. Each failure goes to the first
// rule that reports it and is not switched off. The last one takes any.
func failureRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.APIVersion, lint.Error, apiVersion),
		builtIn(rule.APIWarning, lint.Warning, apiWarning),
		builtIn(rule.RenderedTwice, lint.Warning, renderedTwice),
		builtIn(rule.DanglingReference, lint.Warning, danglingReference),
		builtIn(rule.UnusableValue, lint.Warning, unusableValue),
		builtIn(rule.ChartFault, lint.Error, chartFault),
		builtIn(rule.MissingValue, lint.Error, missingValue),
		builtIn(rule.BrokenTpl, lint.Error, brokenTpl),
		builtIn(rule.UnknownField, lint.Warning, unknownField),
		builtIn(rule.QuotedSetValue, lint.Error, quotedSetValue),
		builtIn(rule.IndexedSet, lint.Warning, indexedSet),
		builtIn(rule.WeakTemplate, lint.Error, weakTemplate),
		builtIn(rule.WrongType, lint.Error, wrongType),
		builtIn(rule.InvalidValue, lint.Error, invalidValue),
	}
}

// silentRules find what deploys, but not as meant. An override too goes to
// the first rule that reports it.
func silentRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.MangledValue, lint.Warning, mangledValue),
		builtIn(rule.GoSyntax, lint.Warning, goSyntax),
		builtIn(rule.UnknownKey, lint.Warning, unknownKey),
		builtIn(rule.OverruledGlobal, lint.Warning, overruledGlobal),
		builtIn(rule.TruthyString, lint.Warning, truthyString),
		builtIn(rule.IgnoredZero, lint.Warning, ignoredZero),
		builtIn(rule.DiscardedValue, lint.Warning, discardedValue),
		builtIn(rule.FoldedCertificate, lint.Warning, foldedCertificate),
		builtIn(rule.UnrenderedTemplate, lint.Warning, unrenderedTemplate),
		builtIn(rule.TinyQuantity, lint.Warning, tinyQuantity),
		builtIn(rule.EmptyMap, lint.Warning, emptyMap),
		builtIn(rule.ReplacedList, lint.Info, replacedList),
		builtIn(rule.SameAsDefault, lint.Info, sameAsDefault),
		builtIn(rule.SwitchedOff, lint.Info, switchedOff),
	}
}

// upgradeRules are reported when a release is compared with what it was.
func upgradeRules() []lint.Rule {
	return []lint.Rule{
		builtIn(rule.ImmutableField, lint.Error, nil),
		builtIn(rule.OrphanedData, lint.Warning, nil),
		builtIn(rule.RetiredValue, lint.Warning, nil),
	}
}
