package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Find is a [source.Finder]. Each kustomization with helmCharts is a unit.
func Find(repository *source.Repository) (units []source.Unit) {
	checkout := manifest.Open(repository)
	for _, name := range checkout.Files {
		if !IsKustomization(name) {
			continue
		}
		if file, err := checkout.Snapshot.Read(name); err == nil && strings.Contains(file.Content, "helmCharts") {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				return readHelmCharts(checkout, snapshot, name)
			})
		}
	}
	return units
}

func readHelmCharts(checkout *manifest.Checkout, snapshot *workspace.Snapshot, file string) source.Found {
	b := &builder{checkout: checkout, snapshot: snapshot, Result: &Result{Inputs: manifest.Inputs{}}}
	k := b.load(path.Dir(file))
	found := source.Found{Files: []string{file}}
	for _, p := range b.Problems {
		found.Problems = append(found.Problems, skipTemplate(p))
	}
	if k == nil {
		return found
	}
	quiet := &builder{checkout: checkout, snapshot: snapshot, Result: &Result{Inputs: manifest.Inputs{}}}
	overlays := []*kustomization{k}
	for _, root := range Roots(checkout, []string{k.file}) {
		if overlay := quiet.load(root); overlay != nil && overlay.file != k.file {
			overlays = append(overlays, overlay)
		}
	}
	// An overlay may rename or move what its base has.
	cluster := "kustomize " + k.dir
	if len(overlays) > 1 || k.Get("namePrefix") != nil || k.Get("nameSuffix") != nil {
		cluster = ""
	}
	build := func() *Result { return Target{Path: k.dir}.Build(checkout, snapshot) }
	found.Manifests = []source.Manifests{ManifestsOf(cluster, "default", build, nil)}
	for _, entry := range k.Get("helmCharts").Items() {
		c := &inflation{builder: b, dir: k.dir, entry: entry}
		c.Spec = &release.Spec{
			Name:        entry.Get("releaseName").String(),
			Namespace:   cmp.Or(entry.Get("namespace").String(), k.Get("namespace").String()),
			At:          cmp.Or(entry.Get("releaseName"), entry.Get("name"), entry).Place(),
			KubeVersion: entry.Get("kubeVersion").String(), APIVersions: entry.Get("apiVersions").Strings(),
			Cluster: cluster, Apply: release.ClientSide, Deployer: release.Deployer{Tool: release.OtherTool},
		}
		for _, overlay := range overlays {
			c.addPatches(overlay)
		}
		if c.checkFields(); !c.Unchecked {
			c.findChart(cmp.Or(k.Get("helmGlobals", "chartHome").String(), types.HelmDefaultHome))
			c.addValues()
		}
		found.Releases = append(found.Releases, c.Spec)
	}
	return found
}

// patchFields are those with which a kustomization changes objects at will.
var patchFields = []string{
	"patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers", "components",
}

func (c *inflation) addPatches(k *kustomization) {
	for _, field := range patchFields {
		for _, patch := range k.Get(field).Items() {
			c.IsPatched, c.Patches, c.Files = true, append(c.Patches, patch.YAML()), append(c.Files, k.file)
			source.AddPatchFile(c.builder.snapshot, c.Spec, k.dir, cmp.Or(patch.Get("path"), patch).String())
		}
	}
}

// An inflation makes a release of one entry of helmCharts.
type inflation struct {
	manifest.Draft
	builder *builder
	dir     string
	entry   *manifest.Value
}

// checkFields decodes the entry as strictly as kustomize does.
func (c *inflation) checkFields() {
	for _, field := range c.entry.Fields() {
		decoder := json.NewDecoder(strings.NewReader(values.JSON(manifest.Map(text.Place{}, field).Data())))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&types.HelmChart{})
		if wrong, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped {
			c.GiveUp(problem.Invalid(field.Key.Place(), "kustomize refuses this entry, since %s is %s where it takes a %s", field.Key, field.Value.Shape(), wrong.Type.Kind()))
		} else if err != nil {
			c.GiveUp(problem.Invalid(field.Key.Place(), "kustomize refuses this entry, since it has no field %s", field.Key).WithHelp("values go under valuesInline, valuesFile or additionalValuesFiles"))
		}
	}
	if mode := c.entry.Get("valuesMerge"); !slices.Contains([]string{"", override, merge, replace}, mode.String()) {
		c.GiveUp(problem.Invalid(mode.Place(), "kustomize refuses this entry, since valuesMerge is none of override, merge and replace"))
	}
	if c.entry.Get("name").String() == "" && !c.Unchecked {
		c.GiveUp(problem.Invalid(c.entry.Place(), "kustomize refuses this entry, since it has no name"))
	}
}

// findChart takes the chart from its home, which is where kustomize puts one that it pulls.
func (c *inflation) findChart(home string) {
	name, repository, version := c.entry.Get("name"), c.entry.Get("repo").String(), c.entry.Get("version")
	if repository != "" && version.String() != "" {
		home = path.Join(home, name.String()+"-"+version.String())
	}
	local := workspace.Join(c.dir, path.Join(home, name.String()))
	if repository == "" || c.builder.snapshot.IsFolder(local) {
		c.Chart = release.Chart{Path: local, At: name.Place()}
		if !c.builder.snapshot.Exists(local) && c.builder.checkout.Ignored(local) {
			c.GiveUp(problem.Unchecked(name.Place(), "this release went unchecked: its chart %s is not in the checkout, and Git ignores it", local))
		}
		return
	}
	c.Chart = release.Chart{
		Repository: repository, Name: name.String(), Devel: c.entry.Get("devel").IsTrue(), At: name.Place(),
	}
	source.SetVersion(c.Spec, version.Text())
}
