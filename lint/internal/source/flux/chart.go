package flux

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// someRevision stands for the start of the commit or the digest that Flux adds to a chart's version.
const someRevision = "1a2b3c4d5e6f"

func (r *reader) readChart() {
	template, reference := r.object.Get("spec", "chart", "spec"), r.object.Get("spec", "chartRef")
	if reference.IsNull() {
		r.readHelmChart(template, r.object.Namespace())
		return
	}
	object := r.deployed(r.find(reference, r.object.Namespace()))
	switch spec := object.Get("spec"); {
	case template != nil:
		r.GiveUp(problem.Invalid(reference.Place(), "a HelmRelease takes either chart or chartRef, and this one has both"))
	case object.Kind() == "HelmChart":
		r.readHelmChart(spec, object.Namespace())
	case object.Kind() == "OCIRepository" && strings.HasPrefix(spec.Get("url").String(), "oci://"):
		digest, versions, tag := spec.Get("ref", "digest"), spec.Get("ref", "semver"), spec.Get("ref", "tag")
		r.Chart = source.ChartNamed(r.snapshot, spec.Get("url").Text(), "", r.fleet.checkout.Root)
		r.Chart.VersionAt, r.Chart.Build = cmp.Or(digest, versions, tag).Place(), someRevision
		r.Chart.Access.PlainHTTP = spec.Get("insecure").IsTrue()
		if r.Chart.Version = cmp.Or(digest.String(), versions.String(), tag.String()); r.Chart.Version == "latest" {
			r.Chart.Version = ""
		}
	default:
		name := reference.Get("name")
		r.GiveUp(problem.Unchecked(cmp.Or(name, reference).Place(), "this release went unchecked, since the checkout does not tell which chart the %s %s is", reference.Kind(), name))
	}
}

// readHelmChart reads the spec of a HelmChart, or the template for one.
func (r *reader) readHelmChart(spec *manifest.Value, namespace string) {
	name, reference := spec.Get("chart"), spec.Get("sourceRef")
	origin := r.deployed(r.find(reference, namespace)).Get("spec")
	// A source that is declared elsewhere still has a name that charts can be mapped by.
	url := cmp.Or(origin.Get("url").String(), reference.Get("name").String())
	if reference.Kind() == "HelmRepository" {
		version := spec.Get("version")
		r.Chart = release.Chart{
			Repository: url, Name: name.String(), Version: version.String(), At: name.Place(), VersionAt: version.Place(),
			Git: origin == nil, Access: release.Access{PlainHTTP: origin.Get("insecure").IsTrue()},
		}
	} else {
		revision := origin.Get("ref", "branch").String()
		if len(origin.Get("ref").Without("branch").Fields()) > 0 || origin == nil || reference.Kind() != "GitRepository" {
			revision = text.StandIn
		}
		if r.Chart = r.fleet.checkout.ChartIn(url, revision, name); r.Chart.Path != "" {
			r.PinTo(r.fleet.checkout, cmp.Or(origin.Get("ref", "commit"), origin.Get("ref", "tag")).String(), r.Chart.Path)
		}
	}
	if spec.Get("reconcileStrategy").String() == "Revision" && reference.Kind() != "HelmRepository" {
		r.Chart.Build = someRevision
	} else if len(spec.Get("valuesFiles").Items()) > 0 {
		r.Chart.Build = "1" // the object's generation
	}
	r.addValuesFiles(spec.Get("valuesFiles").Items(), spec.Get("ignoreMissingValuesFiles").IsTrue())
}

// addValuesFiles reads the files whose merge replaces the chart's values.yaml.
func (r *reader) addValuesFiles(names []*manifest.Value, ignoreMissing bool) {
	for i, name := range names {
		local, inside := r.fleet.checkout.Resolve(r.fleet.checkout.Root, name.String())
		switch {
		case name.Text().IsUnknown(), r.Chart.Git, r.Chart.Path == "" && ignoreMissing, r.Chart.Path != "" && !inside:
			r.AddUnknown(name.Place())
		case r.Chart.Path == "" || strings.HasSuffix(r.Chart.Path, ".tgz"):
			r.Chart.ValuesFiles = append(r.Chart.ValuesFiles, path.Clean(name.String()))
		case i > 0 || local != path.Join(r.Chart.Path, "values.yaml"):
			// As layers, the files can be blamed.
			r.Chart.WithoutDefaults = r.Chart.WithoutDefaults || i == 0
			r.Files = append(r.Files, local)
			if file, err := r.snapshot.Read(local); err == nil {
				r.AddYAML(file.Text())
			} else if !ignoreMissing || !errors.Is(err, fs.ErrNotExist) {
				r.Lack(problem.Unreadable(name.Place(), local, err))
			}
		}
	}
}
