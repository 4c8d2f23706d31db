// Package provider knows what each version of Terraform's Helm provider makes
// of its arguments, and where it goes wrong.
package provider

import (
	"cmp"
	"regexp"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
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
	Run       *eval.Run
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
}

// templateKubeVersion is what helm_template tells a chart when it asks no cluster.
const templateKubeVersion = "1.20.0"

// Release returns what the provider hands to Helm. The run gets the secrets in it.
func (r Resource) Release() *release.Spec {
	get := r.Arguments.Get
	b := &builder{Resource: r, report: report{Versions: r.Versions.accepting(r.Arguments.Body())}}
	if r.IsPlanned {
		// A plan lists every argument that its provider has.
		b.report.Versions = r.Versions.where(attributes, r.Arguments.Has("set_wo") || r.IsTemplate)
	}
	b.release = &release.Spec{
		Name: get("name").String(), Namespace: cmp.Or(get("namespace").String(), r.Run.Getenv("HELM_NAMESPACE")),
		At: r.At, HelmVersion: b.report.newest().helm,
		SkipTests: get("skip_tests").IsTrue(), SkipHooks: get("disable_webhooks").IsTrue(),
	}
	if r.IsTemplate {
		b.addCapabilities()
	}
	b.addChart()
	b.addValues()
	b.addEntries()
	if b.report.all(tiller) {
		b.release.Unchecked = true
		p := problem.Skipped(r.At, "this release was not rendered: %s deploys with Helm 2", b.report.name)
		p.Related = b.report.selectedHere()
		b.report.add(*p)
	}
	b.release.Problems = b.report.problems
	r.Run.Conceal(get("repository_password"))
	return b.release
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
	b.release.IsUpgrade, b.release.Validates = get("is_upgrade").IsTrue(), get("validate").IsTrue()
}

func (b *builder) addLayer(layer values.Layer) { b.release.Layers = append(b.release.Layers, layer) }

// refuse reports a value that the provider does not take. What was meant is unknown.
func (b *builder) refuse(v *eval.Value, p problem.Problem) {
	p.Rule, p.At = rule.ProviderSyntax, v.Place()
	b.report.add(p)
	b.release.AddUnknown(v.Place())
}

var fileName = regexp.MustCompile(`^[^\s:{]+\.(ya?ml|json|tftpl|tpl)$`)

func (b *builder) addValues() {
	if b.Arguments.Get("reuse_values").IsTrue() && !b.Arguments.Get("reset_values").IsTrue() {
		b.release.AddUnknown(placeOf(b.Arguments, "reuse_values"))
	}
	list := b.Arguments.Get("values")
	switch {
	case !list.IsKnown():
		b.release.AddUnknown(list.Place())
	case !list.IsList() && !list.IsNull():
		p := problem.Problem{Message: "values must be a list of YAML texts"}
		if written := b.Arguments.Body().Attribute("values"); written != nil {
			p.Fixes = written.Value.Wrap("[", "]").Fix("Put it in a list", true)
		}
		b.refuse(list, p)
		return
	}
	for _, item := range list.Items() {
		switch {
		case item.IsCollection():
			b.refuse(item, problem.Problem{
				Message: "an item of values must be YAML text", Help: "put yamlencode() around it",
				Fixes: item.Wrap("yamlencode(", ")").Fix("Encode it as YAML", true),
			})
		case item.IsNull() && b.report.none(attributes):
			b.refuse(item, problem.Problem{Message: "an item of values is null, which fails the plan before provider 3.0.0", Help: `write "" for no values`})
		case fileName.MatchString(item.String()) && item.IsKnown():
			b.refuse(item, problem.Problem{
				Message: "an item of values must be YAML text, not the name of a file", Help: "put file() around it",
				Fixes: item.Wrap("file(", ")").Fix("Read the file", true),
			})
		case item.String() != "":
			layer := values.Layer{Syntax: lint.YAML, Text: item.Text()}
			b.checkPlaceholders(layer)
			b.addLayer(layer)
		}
	}
}

// A report collects the problems that some versions of the provider have.
type report struct {
	Versions
	problems []problem.Problem
}

func (r *report) add(p problem.Problem) { r.problems = append(r.problems, p) }

// selectedHere points at the text that selects the version.
func (v Versions) selectedHere() []problem.Related {
	if v.pin.File == nil {
		return nil
	}
	return []problem.Related{{Message: "the provider's version is selected here", At: v.pin.Span}}
}

// placeOf returns where the value of a key is given, as near to the block as possible.
func placeOf(object *eval.Value, key string) text.Place {
	if attribute := object.Body().Attribute(key); attribute != nil {
		return attribute.Key.Place()
	}
	return object.Get(key).Place()
}
