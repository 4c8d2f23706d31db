// Package k3s reads releases from the HelmCharts and HelmChartConfigs of k3s and RKE2.
package k3s

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const group = "helm.cattle.io"

// form is that of a HelmChart, whose fields include those of its config. Values have checks of their own.
var form = &manifest.Form{Reader: "k3s", Example: manifest.Example(`{
  apiVersion, kind, metadata, status, sops, spec: {
    valuesContent, values: {}, valuesSecrets: [{name, keys: [], ignoreUpdates}], set: {},
    chart: "", version: "", repo: "", chartContent, targetNamespace, createNamespace: true, serverSide,
    authPassCredentials, authSecret, backOffLimit, bootstrap, dockerRegistrySecret, driver, failurePolicy,
    helmVersion, insecureSkipTLSVerify, jobImage, plainHTTP, podSecurityContext, repoCA, repoCAConfigMap,
    forceConflicts, securityContext, takeOwnership, timeout}}`)}

// newHelm is that of the versions of k3s which have the field serverSide.
const newHelm = "4.1.4"

// An entry is an object of a build.
type entry struct {
	*kustomize.Object
	root string
	// in returns the object in another snapshot.
	in func(*workspace.Snapshot) *kustomize.Object
}

// Find is a [source.Finder]. A unit is a HelmChart with its HelmChartConfig, or either alone.
func Find(repository *source.Repository) (units []source.Unit) {
	checkout := manifest.Open(repository)
	files := checkout.Mentioning(group+"/v1", "HelmChart")
	if len(files) > 0 && len(checkout.Mentioning(group+"/v1", "valuesSecrets")) > 0 {
		files = append(files, checkout.Mentioning("apiVersion", "Secret")...)
	}
	var all []*entry
	for _, root := range kustomize.Roots(checkout, files) {
		build := kustomize.Target{Path: root, AsWritten: true}.Memo(checkout)
		units = append(units, kustomize.Unit(build, "HelmChart", "HelmChartConfig"))
		for i, object := range build(checkout.Snapshot).Objects {
			all = append(all, &entry{
				object, root, func(snapshot *workspace.Snapshot) *kustomize.Object { return build(snapshot).Object(i) },
			})
		}
	}
	add := func(helmChart, config *entry) {
		units = append(units, func(snapshot *workspace.Snapshot) source.Found {
			return read(snapshot, all, helmChart, config)
		})
	}
	// Each cluster may have its own config for a chart that they share.
	configured := map[*entry]bool{}
	for _, e := range all {
		if e.Is(group, "HelmChartConfig") {
			helmChart := nearest(all, e, "HelmChart", e.Name())
			configured[helmChart] = true
			add(helmChart, e)
		}
	}
	for _, e := range all {
		if e.Is(group, "HelmChart") && !configured[e] {
			add(e, nearest(all, e, "HelmChartConfig", e.Name()))
		}
	}
	return units
}

// nearest returns the object of a kind and name, in the namespace of another, whose path is most like that one's.
func nearest(all []*entry, to *entry, kind, name string) (found *entry) {
	most := -1
	for _, e := range all {
		isOfKind := e.Kind() == kind && (kind == "Secret" || e.Is(group, kind))
		if isOfKind && e.Name() == name && e.Namespace() == to.Namespace() && chart.Nearness(e.root, to.root) > most {
			found, most = e, chart.Nearness(e.root, to.root)
		}
	}
	return found
}

// A reader makes a release of a HelmChart and its config.
type reader struct {
	manifest.Draft
	snapshot *workspace.Snapshot
	all      []*entry
}

// read takes a HelmChart and a HelmChartConfig, one of which may be nil.
func read(snapshot *workspace.Snapshot, all []*entry, helmChart, config *entry) source.Found {
	r := &reader{Draft: manifest.NewDraft(), snapshot: snapshot, all: all}
	object := cmp.Or(helmChart, config).in(snapshot)
	spec, name := object.Get("spec"), object.Get("metadata", "name")
	r.Name = name.String()
	r.Namespace, r.At = cmp.Or(spec.Get("targetNamespace").String(), object.Namespace()), name.Place()
	if helmChart == nil {
		// It is for a chart that k3s brings along, with values of its own.
		r.Chart = release.Chart{Git: true, Name: r.Name, At: r.At}
		r.AddUnknown(r.At)
	} else {
		r.findChart(spec)
		r.addValues(helmChart)
	}
	if config != nil {
		r.addValues(config)
	}
	r.addSet(spec.Get("set"))
	return source.Found{Releases: []*release.Spec{r.Spec}, Secrets: r.Secrets}
}

func (r *reader) findChart(spec *manifest.Value) {
	name := spec.Get("chart")
	switch {
	case spec.Get("chartContent").String() != "", strings.Contains(name.String(), "%{KUBERNETES_API}%"):
		r.Chart = release.Chart{Git: true, Name: r.Name, At: cmp.Or(spec.Field("chartContent").Key, name).Place()}
	case name.String() == "":
		r.GiveUp(problem.Unchecked(r.At, "this HelmChart went unchecked, since it names no chart"))
	default:
		// Helm runs in a pod, which has no folder of this repository.
		r.Chart = release.Chart{Repository: spec.Get("repo").String(), Name: name.String(), At: name.Place()}
		if strings.Contains(name.String(), "://") {
			r.Chart = source.ChartNamed(r.snapshot, name.Text(), "", ".")
		} else if alias, rest, found := strings.Cut(name.String(), "/"); found {
			r.Chart.Repository, r.Chart.Name = cmp.Or(r.Chart.Repository, alias), rest
		}
		r.Chart.Access.PlainHTTP = spec.Get("plainHTTP").IsTrue()
		source.SetVersion(r.Spec, spec.Get("version").Text())
	}
}

func (r *reader) addValues(e *entry) {
	object := e.in(r.snapshot)
	if r.Files = append(r.Files, object.Files...); object.Doubt != nil {
		r.GiveUp(object.Doubt)
	}
	spec := object.Get("spec")
	r.CheckFields(form, object.Value)
	if serverSide := spec.Get("serverSide").String(); serverSide != "" {
		if r.InstalledHelm, r.Apply = newHelm, release.AsHelmDoes; serverSide == "false" {
			r.Apply = release.ClientSide
		}
	}
	if content := spec.Field("valuesContent"); content.Value.Shape() == lint.String {
		// k3s and RKE2 put the cluster's settings in place of such words.
		r.AddYAML(text.Hide(content.Value.Text(), placeholder))
	} else if !content.Value.IsNull() {
		r.GiveUp(problem.Invalid(content.Key.Place(), "valuesContent is %s, but a %s takes a string of YAML here", content.Value.Shape(), object.Kind()).WithHelp("write | after the colon"))
	}
	if inline := spec.Get("values"); !inline.IsNull() {
		r.AddYAML(inline.YAML())
	}
	for _, reference := range spec.Get("valuesSecrets").Items() {
		var content map[string]text.Text
		if secret := nearest(r.all, e, "Secret", reference.Get("name").String()); secret != nil {
			content, r.Files = secret.in(r.snapshot).Content(), append(r.Files, secret.Files...)
		}
		for _, key := range reference.Get("keys").Items() {
			own, found := content[key.String()]
			if !found {
				own = text.Unknown(key.Place())
			}
			r.AddYAML(own)
			r.Secrets = append(r.Secrets, manifest.ScalarsIn(own)...)
		}
	}
}

var placeholder = regexp.MustCompile(`%\{[A-Z_0-9]+\}%`)

// addSet adds the entries of set. The controller has Helm type only an integer, a boolean or null.
func (r *reader) addSet(set *manifest.Value) {
	fields := slices.SortedFunc(slices.Values(set.Fields()), func(a, b manifest.Field) int {
		return strings.Compare(a.Key.String(), b.Key.String())
	})
	var asStrings []values.Layer
	for _, field := range fields {
		key, value := field.Key.Text(), text.Hide(field.Value.Text(), placeholder)
		_, notInteger := strconv.Atoi(value.String())
		switch shape := field.Value.Shape(); {
		case shape == lint.Map, shape == lint.List, shape == lint.Boolean, shape == lint.Number && notInteger != nil:
			r.Lack(problem.Invalid(field.Value.Place(), "%s is %s, but set takes only strings and integers", key, shape).WithHelp("put it in quotes, or move it to valuesContent"))
		case shape == lint.Number || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value.String())):
			r.Layers = append(r.Layers, values.Layer{Syntax: lint.Set, Text: text.Concat(key, text.Plain("="), value)})
		case shape == lint.String:
			asStrings = append(asStrings, values.Layer{
				Syntax: lint.SetString, Text: text.Concat(key, text.Plain("="), values.EscapeCommas(value)),
			})
		}
	}
	r.Layers = append(r.Layers, asStrings...)
}
