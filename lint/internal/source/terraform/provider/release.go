// Package provider knows what each version of Terraform's Helm provider makes
// of its arguments, and where it goes wrong.
package provider

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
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
	// Dir is the folder that Terraform runs in.
	Dir    string
	FS     *workspace.FS
	Getenv func(string) string
}

// NeedsCluster reports whether the provider contacts the cluster for the resource.
func (r Resource) NeedsCluster() bool {
	return !r.IsTemplate || cmp.Or(r.Arguments.Get("validate").String(), "false") != "false"
}

// A builder makes the release of one resource.
type builder struct {
	Resource
	report  report
	release *source.Release
	secrets []text.Text
}

// templateKubeVersion is what helm_template tells a chart when it asks no cluster.
const templateKubeVersion = "1.20.0"

// Release returns what the provider hands to Helm, and the secrets in it.
func (r Resource) Release() (*source.Release, []text.Text) {
	get := r.Arguments.Get
	b := &builder{Resource: r, report: report{Versions: r.Versions.accepting(r.Arguments.Body())}}
	if r.IsPlanned {
		// A plan lists every argument that its provider has.
		b.report.Versions = r.Versions.where(attributes, r.Arguments.Has("set_wo") || r.IsTemplate)
	}
	b.release = &source.Release{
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
			Rule: "not-checked", Severity: lint.Info, At: r.At, Related: b.report.selectedHere(),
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
	}
	for _, api := range get("api_versions").Items() {
		if api.IsKnown() {
			b.release.APIVersions = append(b.release.APIVersions, api.String())
		}
	}
	b.release.IsUpgrade = get("is_upgrade").IsTrue()
}

func (b *builder) addChart() {
	get := b.Arguments.Get
	chart, repository := get("chart"), strings.TrimSpace(get("repository").String())
	if chart.String() == "" || !chart.IsKnown() {
		b.release.Unchecked = true
		p := problem.Problem{Rule: "not-checked", At: b.At, Message: "this release went unchecked: it names no chart"}
		if !chart.IsKnown() {
			p.At, p.Message = placeOf(b.Arguments, "chart"), "this release went unchecked: its chart is known only at deploy time"
			p.Help = "give the variables with --var or --var-file, or lint the output of `terraform show -json` for a plan"
		}
		b.report.add(p)
		return
	}
	name := strings.TrimSpace(chart.String())
	_, notURL := url.ParseRequestURI(repository)
	switch {
	case strings.HasPrefix(repository, "oci://"):
		name, repository = strings.TrimSuffix(repository, "/")+path.Join("/", name), ""
	case notURL == nil || strings.Contains(repository, text.StandIn):
	case repository != "" && !strings.Contains(name, "/"):
		name, repository = repository+"/"+name, ""
	default:
		repository = ""
	}
	found := source.ChartNamed(text.Computed(name, chart.Text().Place()), repository, b.Dir)
	if found.Path == "" {
		version := get("version")
		// A plan has the version as unknown when the provider is left to choose it.
		if found.Version == "" && (version.IsKnown() || !b.IsPlanned) {
			found.Version = strings.TrimSpace(version.String())
		}
		found.Devel, found.Access = get("devel").IsTrue(), b.access()
	}
	b.release.Chart = found
	b.checkVersion()
}

func (b *builder) access() source.Access {
	known := func(name string) string {
		if v := b.Arguments.Get(name); v.IsKnown() {
			return v.String()
		}
		return ""
	}
	file := func(name string) string {
		if known(name) == "" {
			return ""
		}
		return workspace.Join(b.Dir, known(name))
	}
	return source.Access{
		Username: known("repository_username"), Password: known("repository_password"),
		CAFile: file("repository_ca_file"), CertFile: file("repository_cert_file"), KeyFile: file("repository_key_file"),
		PassCredentials: b.Arguments.Get("pass_credentials").IsTrue(),
	}
}

var versionRange = regexp.MustCompile(`^$|[\^~<>=*|]|^v?\d+(\.\d+)?\.[xX]`)

// checkVersion finds a version that cannot be the chart's own.
func (b *builder) checkVersion() {
	version := b.Arguments.Get("version")
	if b.IsTemplate || b.IsPlanned || !b.report.all(exactChartVersion) || !version.IsKnown() || version.IsNull() {
		return
	}
	p := problem.Problem{Rule: "provider-syntax", At: version.Text().Place(), Help: "write the chart's exact version, or leave version out"}
	own := b.localVersion()
	switch {
	case own != "" && strings.TrimPrefix(own, "v") != strings.TrimPrefix(version.String(), "v"):
		p.Message = fmt.Sprintf("version is %q, but the chart's is %s, and provider 3.x fails the plan when they differ", version, own)
		p.Fixes = fix("Write the chart's version", false, func(change *config.Change) { version.Rewrite(change, own) })
	case versionRange.MatchString(version.String()):
		p.Message = fmt.Sprintf("version is %q, but provider 3.x fails the plan unless it is one exact version", version)
	default:
		return
	}
	b.report.add(p)
}

// localVersion returns the version of a chart in a folder, or "".
func (b *builder) localVersion() string {
	if b.release.Chart.Path == "" {
		return ""
	}
	file, err := b.FS.Read(path.Join(b.release.Chart.Path, "Chart.yaml"))
	if err != nil {
		return ""
	}
	documents, _ := yamlpos.Parse(file.Text()) // Loading the chart reports what does not parse.
	if len(documents) == 0 {
		return ""
	}
	return documents[0].Get("version").String()
}

func (b *builder) addLayer(layer values.Layer) { b.release.Layers = append(b.release.Layers, layer) }

// addUnknown adds a layer that may set anything.
func (b *builder) addUnknown(at text.Place) {
	b.addLayer(values.Layer{Syntax: lint.YAML, Text: text.Unknown(at)})
}

// refuse reports a value that fails the plan. What was meant is unknown.
func (b *builder) refuse(v *eval.Value, p problem.Problem) {
	p.Rule, p.At = "provider-syntax", v.Place()
	b.report.add(p)
	b.addUnknown(v.Place())
}

func (b *builder) addValues() {
	if b.Arguments.Get("reuse_values").IsTrue() && !b.Arguments.Get("reset_values").IsTrue() {
		b.addUnknown(placeOf(b.Arguments, "reuse_values"))
	}
	list := b.Arguments.Get("values")
	switch {
	case !list.IsKnown():
		b.addUnknown(list.Place())
	case !list.IsList() && !list.IsNull():
		b.refuse(list, problem.Problem{
			Message: "values must be a list of YAML texts",
			Fixes:   wrapArgument(b.Arguments, "values", "Put it in a list", "[", "]"),
		})
		return
	}
	for _, item := range list.Items() {
		switch {
		case item.IsMap() || item.IsList():
			b.refuse(item, problem.Problem{Message: "an item of values must be YAML text", Help: "put yamlencode() around it"})
		case item.IsNull() && b.report.none(attributes):
			b.refuse(item, problem.Problem{Message: "an item of values is null, which fails the plan before provider 3.0.0", Help: `write "" for no values`})
		case item.String() != "":
			b.addLayer(values.Layer{Syntax: lint.YAML, Text: item.Text()})
		}
	}
}

// wrapArgument is the fix that writes something around the expression of an object's key.
func wrapArgument(object *eval.Value, key, title, before, after string) []problem.Fix {
	attribute := object.Body().Attribute(key)
	if attribute == nil {
		return nil
	}
	return fix(title, true, func(change *config.Change) { change.Wrap(before, attribute.Value.Part, after) })
}
