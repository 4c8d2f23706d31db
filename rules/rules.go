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

// builtIn describes a rule. Its run function is nil if its findings come from
// reading the user's files or loading the chart.
func builtIn(name string, severity lint.Severity, run func(*lint.Pass)) lint.Rule {
	doc, _ := docs.ReadFile(name + ".md") // A test sees to it that each rule has one.
	return lint.Rule{Name: name, Severity: severity, Doc: strings.ReplaceAll(string(doc), "\r\n", "\n"), Run: run}
}

// All returns every rule, in the order in which they run.
func All() []lint.Rule {
	return slices.Concat(inputRules(), upgradeRules(), failureRules(), silentRules(), terraformRules(),
		gitOpsRules(), shellRules())
}

// inputRules are reported while the user's files and the chart are read.
func inputRules() []lint.Rule {
	return []lint.Rule{
		builtIn("values-syntax", lint.Error, nil),
		builtIn("set-syntax", lint.Error, nil),
		builtIn("unescaped-dot", lint.Error, nil),
		builtIn("lost-backslash", lint.Warning, nil),
		builtIn("file-syntax", lint.Error, nil),
		builtIn("unreadable-file", lint.Error, nil),
		builtIn("stray-argument", lint.Error, nil),
		builtIn("chart-unavailable", lint.Error, nil),
		builtIn("invalid-release", lint.Error, invalidRelease),
		builtIn("shared-object", lint.Error, nil),
		builtIn("kube-version", lint.Error, nil),
		builtIn("limit-exceeded", lint.Error, nil),
		builtIn("untraced-failure", lint.Error, nil),
		builtIn("unexpanded-variable", lint.Warning, nil),
		builtIn("not-checked", lint.Warning, nil),
		builtIn("chart-version", lint.Warning, nil),
		builtIn("duplicate-key", lint.Warning, nil),
		builtIn("ignored-document", lint.Warning, nil),
		builtIn("unused-ignore", lint.Warning, nil),
	}
}

// failureRules explain what stops a deploy. Each failure goes to the first
// rule that reports it and is not switched off. The last one takes any.
func failureRules() []lint.Rule {
	return []lint.Rule{
		builtIn("api-version", lint.Error, apiVersion),
		builtIn("api-warning", lint.Warning, apiWarning),
		builtIn("rendered-twice", lint.Warning, renderedTwice),
		builtIn("dangling-reference", lint.Warning, danglingReference),
		builtIn("unusable-value", lint.Warning, unusableValue),
		builtIn("admission-denied", lint.Error, admissionDenied),
		builtIn("chart-fault", lint.Error, chartFault),
		builtIn("missing-value", lint.Error, missingValue),
		builtIn("broken-tpl", lint.Error, brokenTpl),
		builtIn("unknown-field", lint.Warning, namingOtherKeys(unknownField)),
		builtIn("quoted-set-value", lint.Error, quotedSetValue),
		builtIn("indexed-set", lint.Warning, indexedSet),
		builtIn("weak-template", lint.Error, weakTemplate),
		builtIn("wrong-type", lint.Error, namingOtherKeys(wrongType)),
		builtIn("invalid-value", lint.Error, namingOtherKeys(invalidValue)),
	}
}

// silentRules find what deploys, but not as meant. An override too goes to
// the first rule that reports it.
func silentRules() []lint.Rule {
	return []lint.Rule{
		builtIn("lost-value", lint.Warning, lostValue),
		builtIn("mangled-value", lint.Warning, mangledValue),
		builtIn("go-syntax", lint.Warning, goSyntax),
		builtIn("unknown-key", lint.Warning, unknownKey),
		builtIn("overruled-global", lint.Warning, overruledGlobal),
		builtIn("truthy-string", lint.Warning, truthyString),
		builtIn("ignored-zero", lint.Warning, ignoredZero),
		builtIn("discarded-value", lint.Warning, discardedValue),
		builtIn("folded-certificate", lint.Warning, foldedCertificate),
		builtIn("unrendered-template", lint.Warning, unrenderedTemplate),
		builtIn("tiny-quantity", lint.Warning, tinyQuantity),
		builtIn("empty-map", lint.Warning, emptyMap),
		builtIn("old-default", lint.Info, oldDefault),
		builtIn("replaced-list", lint.Info, replacedList),
		builtIn("same-as-default", lint.Info, sameAsDefault),
		builtIn("switched-off", lint.Info, switchedOff),
	}
}

// upgradeRules compare a release with what it was. They run first, since they know most about a retired override.
func upgradeRules() []lint.Rule {
	return []lint.Rule{
		builtIn("immutable-field", lint.Error, immutableField),
		builtIn("orphaned-data", lint.Error, orphanedData),
		builtIn("upgrade-obstacle", lint.Error, upgradeObstacle),
		builtIn("retired-value", lint.Warning, retiredValue),
	}
}

// terraformRules concern Terraform's Helm provider, and need no chart.
func terraformRules() []lint.Rule {
	return []lint.Rule{
		builtIn("provider-syntax", lint.Error, nil),
		builtIn("provider-silent-trap", lint.Warning, nil),
		builtIn("provider-auth-conflict", lint.Error, nil),
		builtIn("provider-env-ignored", lint.Warning, nil),
		builtIn("provider-manifest-bug", lint.Warning, nil),
		builtIn("helm2-leftover", lint.Error, nil),
	}
}

// gitOpsRules are reported while the files of Argo CD, Flux, kustomize, k3s and helmfile are read.
func gitOpsRules() []lint.Rule {
	return []lint.Rule{
		builtIn("invalid-manifest", lint.Error, nil),
		builtIn("argocd-discarded-values", lint.Warning, nil),
		builtIn("argocd-empty-variable", lint.Warning, nil),
		builtIn("flux-undefined-variable", lint.Error, nil),
		builtIn("flux-renamed-values", lint.Warning, nil),
	}
}

// shellRules are reported while a command line or a script is read.
func shellRules() []lint.Rule {
	return []lint.Rule{
		builtIn("brace-expansion", lint.Error, nil),
		builtIn("broken-continuation", lint.Error, nil),
		builtIn("missing-argument", lint.Error, nil),
		builtIn("unknown-flag", lint.Warning, nil),
	}
}
