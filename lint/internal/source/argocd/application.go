package argocd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A reader makes a release of one source of an Application.
type reader struct {
	manifest.Draft
	checkout manifest.View

	application, source *manifest.Value
	// isRendered says that the Application has passed through the renderer of an ApplicationSet.
	isRendered bool
}

// readApplication returns a release for each Helm source. With a doubt, they go unchecked.
func readApplication(
	checkout manifest.View, application *manifest.Value, doubt *problem.Problem, isRendered bool,
) (found source.Found) {
	for _, s := range sourcesOf(application) {
		if !isHelm(checkout, s) {
			dir, _ := checkout.Resolve(checkout.Root, s.Get("path").String())
			if plugin := s.Field("plugin"); !plugin.Value.IsNull() && (s.Get("chart") != nil || checkout.IsChart(dir)) {
				p := problem.Skipped(plugin.Key.Place(), "a plugin renders this chart, so the release went unchecked")
				found.Problems = append(found.Problems, *p)
			}
			found.Manifests = append(found.Manifests, manifestsOf(checkout, application, s)...)
			continue
		}
		r := &reader{manifest.NewDraft(), checkout, application, s, isRendered}
		r.Name, r.At = application.Name(), application.Get("metadata", "name").Place()
		r.Environment, r.Deployer = destinationOf(application), deployerOf(application, s)
		r.Cluster = clusterOf(application)
		if r.Chart = r.chart(); doubt != nil {
			r.GiveUp(doubt)
		} else if other := otherTool(s).Key; other != nil {
			r.GiveUp(problem.Invalid(other.Place(), "Argo CD refuses a source that has both helm and %s", other).WithHelp("keep one of the two"))
		} else if r.CheckFields(form, application); !r.Unchecked {
			r.read()
		}
		found.Releases, found.Secrets = append(found.Releases, r.Spec), append(found.Secrets, r.Secrets...)
	}
	return found
}

// manifestsOf returns the objects of a source that is a folder of this repository, as long as no setting changes them.
func manifestsOf(checkout manifest.View, application, s *manifest.Value) []source.Manifests {
	dir, inside := checkout.Resolve(checkout.Root, s.Get("path").String())
	isPlain := otherTool(s).Key == nil || isZero(s.Get("directory").Without("recurse")) && s.Get("directory") != nil
	if !inside || !isPlain || s.Get("path") == nil || !checkout.MayBe(s.Get("repoURL").String()) {
		return nil
	}
	namespace := cmp.Or(application.Get("spec", "destination", "namespace").String(), "default")
	return []source.Manifests{kustomize.ManifestsOf(clusterOf(application), namespace, func() *kustomize.Result {
		result := kustomize.Target{Path: dir}.Build(checkout.Checkout, checkout.Snapshot)
		if !s.Get("directory", "recurse").IsTrue() && !checkout.Has(path.Join(dir, "kustomization.yaml")) {
			isDeeper := func(o *kustomize.Object) bool { return path.Dir(cmp.Or(o.Files...)) != dir }
			result.Objects = slices.DeleteFunc(result.Objects, isDeeper)
		}
		return result
	}, nil)}
}

func sourcesOf(application *manifest.Value) []*manifest.Value {
	if several := application.Get("spec", "sources").Items(); len(several) > 0 {
		return several
	}
	return []*manifest.Value{application.Get("spec", "source")}
}

// isHelm reports whether Argo CD renders a source with Helm.
func isHelm(checkout manifest.View, s *manifest.Value) bool {
	switch {
	case s.Get("repoURL").String() == "", otherTool(s).Key != nil && isZero(s.Get("helm")):
		return false // Without a URL, this is only a patch.
	case s.Get("chart").String() != "":
		return true
	case s.Get("path").String() == "" && s.Get("ref").String() != "":
		return false
	case !isZero(s.Get("helm")):
		return true
	}
	dir, inside := checkout.Resolve(checkout.Root, s.Get("path").String())
	return inside && !isOCI(s) && checkout.IsChart(dir) && !checkout.Has(path.Join(dir, "kustomization.yaml"))
}

// mayBecomeHelm reports whether the path of a source is a template that may lead to a chart.
func mayBecomeHelm(s *manifest.Value) bool {
	return otherTool(s).Key == nil && strings.Contains(s.Get("path").String(), "{{")
}

// otherTool returns the block of a source that chooses another tool than Helm, if any.
func otherTool(s *manifest.Value) manifest.Field {
	for _, tool := range []string{"kustomize", "directory", "plugin"} {
		if field := s.Field(tool); !isZero(field.Value) || tool == "plugin" && !field.Value.IsNull() {
			return field
		}
	}
	return manifest.Field{}
}

// isZero reports whether a block sets nothing, so that Argo CD removes it.
func isZero(v *manifest.Value) bool {
	if v.Shape() == lint.Map {
		return !slices.ContainsFunc(v.Fields(), func(field manifest.Field) bool { return !isZero(field.Value) })
	}
	return len(v.Items()) == 0 && (v.String() == "" || v.Data() == false)
}

func isOCI(s *manifest.Value) bool { return strings.HasPrefix(s.Get("repoURL").String(), "oci://") }

func (r *reader) read() {
	helm := r.withOverrideFiles().Get("helm")
	r.Name = cmp.Or(helm.Get("releaseName").String(), r.Name)
	r.Namespace = cmp.Or(helm.Get("namespace").String(), r.application.Get("spec", "destination", "namespace").String())
	r.KubeVersion = helm.Get("kubeVersion").String()
	r.APIVersions = helm.Get("apiVersions").Strings()
	r.NoCluster = len(r.APIVersions) > 0 // They replace those of the cluster.
	r.SkipSchema, r.SkipTests = helm.Get("skipSchemaValidation").IsTrue(), helm.Get("skipTests").IsTrue()
	r.Apply, r.BuildsDependencies = release.ClientSide, true
	if hasOption(r.application, "ServerSideApply=true") {
		r.Apply = release.ServerSide
	}

	r.addValueFiles(helm.Get("valueFiles").Items(), helm.Get("ignoreMissingValueFiles").IsTrue())
	r.addInlineValues(helm)
	r.addParameters(helm.Get("parameters").Items())
	r.addFileParameters(helm.Get("fileParameters").Items())
	if r.Chart.Path != "" {
		r.PinTo(r.checkout.Checkout, r.source.Get("targetRevision").String(), append(slices.Clip(r.Files), r.Chart.Path)...)
	}
	if file := r.At.File; file != nil {
		r.UseInstalledHelm(r.checkout.Checkout, installers, file.Path)
	}
}

func (r *reader) chart() release.Chart {
	url, name, revision := r.source.Get("repoURL"), r.source.Get("chart"), r.source.Get("targetRevision").String()
	var chart release.Chart
	switch {
	case isOCI(r.source):
		// Such a URL is that of the chart itself.
		chart = source.ChartNamed(r.checkout.Snapshot, url.Text(), "", r.checkout.Root)
	case name.String() == "":
		return r.checkout.ChartIn(url.String(), revision,
			cmp.Or(r.source.Get("path"), manifest.String(text.Computed(".", url.Place()))))
	case strings.Contains(url.String(), "://"):
		chart = release.Chart{Repository: url.String(), Name: name.String(), At: name.Place()}
	default:
		address := text.Computed("oci://"+path.Join(url.String(), name.String()), name.Place())
		chart = source.ChartNamed(r.checkout.Snapshot, address, "", r.checkout.Root)
	}
	if revision != "HEAD" && revision != "" {
		chart.Version, chart.VersionAt = revision, r.source.Get("targetRevision").Place()
	}
	return chart
}

// withOverrideFiles returns the source as the files in the chart's folder change it.
func (r *reader) withOverrideFiles() *manifest.Value {
	merged := r.source
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + r.application.Name() + ".yaml"} {
		if name = path.Join(r.Chart.Path, name); r.Chart.Path != "" && r.checkout.Snapshot.Exists(name) {
			changes, failure := manifest.First(r.checkout.Parse(name, r.Chart.At))
			if failure != nil {
				r.GiveUp(failure)
			}
			merged, r.Files = merged.Merge(changes), append(r.Files, name)
		}
	}
	return merged
}
