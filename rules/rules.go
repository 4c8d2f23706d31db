// Package rules holds helmvet's rules. Each has its doc beside it, in a file
// named after the rule, and the examples in that doc run as tests.
package rules

import (
	"embed"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

//go:embed *.md
var docs embed.FS

// builtIn describes a rule, whose parts run in turn. It has none if its findings
// come from reading the user's files or loading the chart.
func builtIn(name string, severity lint.Severity, parts ...func(*lint.Pass)) lint.Rule {
	doc, _ := docs.ReadFile(name + ".md") // A test sees to it that each rule has one.
	rule := lint.Rule{Name: name, Severity: severity, Doc: strings.ReplaceAll(string(doc), "\r\n", "\n")}
	if parts != nil {
		rule.Run = func(p *lint.Pass) {
			for _, run := range parts {
				run(p)
			}
		}
	}
	return rule
}

// All returns every rule, in the order in which they run.
func All() []lint.Rule {
	return []lint.Rule{
		// These are reported while the user's files and the chart are read.
		builtIn("values-syntax", lint.Error),
		builtIn("set-syntax", lint.Error),
		builtIn("unescaped-dot", lint.Error),
		builtIn("lost-backslash", lint.Warning),
		builtIn("file-syntax", lint.Error),
		builtIn("unreadable-file", lint.Error),
		builtIn("stray-argument", lint.Error),
		builtIn("chart-unavailable", lint.Error),
		builtIn("invalid-release", lint.Error, invalidRelease),
		builtIn("shared-object", lint.Error),
		builtIn("kube-version", lint.Error),
		builtIn("limit-exceeded", lint.Error),
		builtIn("untraced-failure", lint.Error),
		builtIn("unexpanded-variable", lint.Warning),
		builtIn("not-checked", lint.Warning),
		builtIn("chart-version", lint.Warning),
		builtIn("duplicate-key", lint.Warning),
		builtIn("ignored-document", lint.Warning),
		builtIn("unused-ignore", lint.Warning),

		// These compare a release with what it was. They run first, since they know most about a retired override.
		builtIn("immutable-field", lint.Error, immutableField),
		builtIn("orphaned-data", lint.Error, orphanedData),
		builtIn("upgrade-obstacle", lint.Error, upgradeObstacle),
		builtIn("retired-value", lint.Warning, retiredValue),

		// These explain what stops a deploy. Each failure goes to the first rule
		// that reports it and is not switched off. The last one takes any.
		builtIn("api-version", lint.Error, eachFailure(apiVersion)),
		builtIn("api-warning", lint.Warning, eachCulprit(apiWarning)),
		builtIn("rendered-twice", lint.Warning, printedTwice, eachCulprit(renderedTwice)),
		builtIn("dangling-reference", lint.Warning, eachCulprit(danglingReference), eachOverride(droppedButNamed)),
		builtIn("unusable-value", lint.Warning, eachCulprit(unusableValue), eachOverride(givenValuesFile, unusableText)),
		builtIn("admission-denied", lint.Error, eachFailure(admissionDenied)),
		builtIn("chart-fault", lint.Error, eachFailure(chartFault)),
		builtIn("missing-value", lint.Error, eachFailure(missingValue)),
		builtIn("broken-tpl", lint.Error, eachCulprit(brokenTpl)),
		builtIn("unknown-field", lint.Warning, eachCulprit(namingOtherKeys(unknownField))),
		builtIn("quoted-set-value", lint.Error, eachCulprit(failsByQuotes), eachOverride(printsQuotes)),
		builtIn("indexed-set", lint.Warning, eachCulprit(failsByIndex), eachOverride(losesByIndex)),
		builtIn("weak-template", lint.Error, eachCulprit(weakTemplate), eachOverride(alteredByParser)),
		builtIn("wrong-type", lint.Error, eachCulprit(namingOtherKeys(wrongType))),
		builtIn("invalid-value", lint.Error, eachCulprit(namingOtherKeys(invalidValue)), eachFailure(anyFailure)),

		// These find what deploys, but not as meant. An override too goes to the first rule that reports it.
		builtIn("lost-value", lint.Warning, lostValue),
		builtIn("mangled-value", lint.Warning, eachOverride(mangledKey, notANumber, mangledValue)),
		builtIn("go-syntax", lint.Warning, goSyntax),
		builtIn("unknown-key", lint.Warning, unknownKey, eachOverride(unknownInTpl), oddKeyOut),
		builtIn("overruled-global", lint.Warning, eachOverride(overruledGlobal)),
		builtIn("truthy-string", lint.Warning, eachOverride(truthyString)),
		builtIn("ignored-zero", lint.Warning, eachOverride(ignoredZero)),
		builtIn("discarded-value", lint.Warning, discardedValue),
		builtIn("folded-certificate", lint.Warning, eachOverride(foldedCertificate)),
		builtIn("unrendered-template", lint.Warning, eachOverride(unrenderedTemplate)),
		builtIn("tiny-quantity", lint.Warning, eachOverride(tinyQuantity)),
		builtIn("empty-map", lint.Warning, emptyMap),
		builtIn("old-default", lint.Info, oldDefault),
		builtIn("replaced-list", lint.Info, replacedList),
		builtIn("same-as-default", lint.Info, sameAsDefault),
		builtIn("switched-off", lint.Info, overruledEdits, switchedOff),

		// These concern Terraform's Helm provider, and need no chart.
		builtIn("provider-syntax", lint.Error),
		builtIn("provider-silent-trap", lint.Warning),
		builtIn("provider-auth-conflict", lint.Error),
		builtIn("provider-env-ignored", lint.Warning),
		builtIn("provider-manifest-bug", lint.Warning),
		builtIn("helm2-leftover", lint.Error),

		// These are reported while the files of Argo CD, Flux, kustomize, k3s and helmfile are read.
		builtIn("invalid-manifest", lint.Error),
		builtIn("argocd-discarded-values", lint.Warning),
		builtIn("argocd-empty-variable", lint.Warning),
		builtIn("flux-undefined-variable", lint.Error),
		builtIn("flux-renamed-values", lint.Warning),

		// These are reported while a command line or a script is read.
		builtIn("brace-expansion", lint.Error),
		builtIn("broken-continuation", lint.Error),
		builtIn("missing-argument", lint.Error),
		builtIn("unknown-flag", lint.Warning),
	}
}
