// Package provider knows what each version of Terraform's Helm provider makes
// of its arguments, and where it goes wrong.
package provider

import (
	"cmp"
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// A Resource is one instance of a helm_release or a helm_template.
type Resource struct {
	Arguments  *eval.Value
	IsTemplate bool
	// IsPlanned says that the arguments come from a plan, which has accepted
	// them, and which leaves out write-only values.
	IsPlanned bool
	At        text.Place
	Versions  Versions
	// Locate returns the clean path of a name that is relative to the folder that Terraform runs in.
	Locate   func(name string) string
	Snapshot *workspace.Snapshot
	Getenv   func(string) string
}

// NeedsCluster reports whether the provider contacts the cluster for the resource.
func (r Resource) NeedsCluster() bool {
	return !r.IsTemplate || cmp.Or(r.Arguments.Get("validate").String(), "false") != "false"
}

// A builder makes the release of one resource.
type builder struct {
	Resource
	report  report
	release *release.Spec
	secrets []text.Text
}

// templateKubeVersion is what helm_template tells a chart when it asks no cluster.
const templateKubeVersion = "1.20.0"

// Release returns what the provider hands to Helm, and the secrets in it.
func (r Resource) Release() (*release.Spec, []text.Text) {
	get := r.Arguments.Get
	b := &builder{Resource: r, report: report{Versions: r.Versions.accepting(r.Arguments.Body())}}
	if r.IsPlanned {
		// A plan lists every argument that its provider has.
		b.report.Versions = r.Versions.where(attributes, r.Arguments.Has("set_wo") || r.IsTemplate)
	}
	b.release = &release.Spec{
		Name: get("name").String(), Namespace: cmp.Or(get("namespace").String(), r.Getenv("HELM_NAMESPACE")),
		At: r.At, HelmVersion: b.report.newest().helm,
	}
	if r.IsTemplate {
		b.addCapabilities()
	}
	b.addChart()
	b.addValues()
	b.addEntries()
	if b.report.all(tiller) {
		b.release.Unchecked = true
		b.report.add(problem.Problem{
			Rule: rule.NotChecked, Severity: lint.Info, At: r.At, Related: b.report.selectedHere(),
			Message: fmt.Sprintf("this release was not rendered: %s deploys with Helm 2", b.report.name),
		})
	}
	b.release.Problems = b.report.problems
	return b.release, append(b.secrets, get("repository_password").Texts()...)
}

func (b *builder) addCapabilities() {
	get := b.Arguments.Get
	if kube := get("kube_version"); kube.IsKnown() && !b.NeedsCluster() {
		b.release.KubeVersion = cmp.Or(kube.String(), templateKubeVersion)
		b.release.AssumesKubeVersion = kube.String() == ""
	}
	for _, api := range get("api_versions").Items() {
		if api.IsKnown() {
			b.release.APIVersions = append(b.release.APIVersions, api.String())
		}
	}
	b.release.IsUpgrade = get("is_upgrade").IsTrue()
}

func (b *builder) addLayer(layer values.Layer) { b.release.Layers = append(b.release.Layers, layer) }

// addUnknown adds a layer that may set anything.
func (b *builder) addUnknown(at text.Place) {
	b.addLayer(values.Layer{Syntax: lint.YAML, Text: text.Unknown(at)})
}

// refuse reports a value that the provider does not take. What was meant is unknown.
func (b *builder) refuse(v *eval.Value, p problem.Problem) {
	p.Rule, p.At = rule.ProviderSyntax, v.Place()
	b.report.add(p)
	b.addUnknown(v.Place())
}
