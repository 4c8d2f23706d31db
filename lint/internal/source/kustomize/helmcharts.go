package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

var mentionsCharts = regexp.MustCompile(`(?i)helmcharts?\b`)

// Find is a [source.Finder]. Each kustomization with helmCharts is a unit.
func Find(repository *source.Repository) (units []source.Unit) {
	checkout := manifest.Open(repository)
	for _, name := range checkout.Files {
		if !IsKustomization(name) {
			continue
		}
		file, err := checkout.Snapshot.Read(name)
		// A file with only the old helmChartInflationGenerator is left to be named as unread.
		if err == nil && mentionsCharts.MatchString(file.Content) {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				return readHelmCharts(checkout, snapshot, name)
			})
		}
	}
	return units
}

func readHelmCharts(checkout *manifest.Checkout, snapshot *workspace.Snapshot, file string) source.Found {
	b := &builder{checkout: checkout.In(snapshot), Result: &Result{}}
	k := b.load(path.Dir(file))
	found := source.Found{Files: []string{file}}
	for _, p := range b.Problems {
		found.Problems = append(found.Problems, skipTemplate(p))
	}
	if k == nil {
		return found
	}
	overlays := []*kustomization{k}
	for _, root := range Roots(checkout, []string{k.file}) {
		if overlay := b.load(root); overlay != nil && overlay.file != k.file {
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
		entry = inOwnCase(entry)
		c := &inflation{checkout: b.checkout, dir: k.dir, entry: entry}
		c.Spec = &release.Spec{
			Name:        cmp.Or(entry.Get("releaseName").String(), text.Hide(entry.Get("nameTemplate").Text(), action).String()),
			Namespace:   cmp.Or(entry.Get("namespace").String(), k.Get("namespace").String()),
			At:          cmp.Or(entry.Get("releaseName"), entry.Get("name"), entry).Place(),
			KubeVersion: entry.Get("kubeVersion").String(), APIVersions: entry.Get("apiVersions").Strings(),
			SkipTests: entry.Get("skipTests").IsTrue(), SkipHooks: entry.Get("skipHooks").IsTrue(), RefusesRepeats: true,
			Cluster: cluster, Apply: release.ClientSide, Deployer: release.Deployer{Tool: release.OtherTool},
		}
		for _, overlay := range overlays {
			c.addPatches(overlay)
		}
		// What is left of an entry with a mistake in it would only give more findings.
		isWithin := func(p problem.Problem) bool { return entry.Place().Contains(p.At.Span) }
		c.Unchecked = slices.ContainsFunc(found.Problems, isWithin)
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

// action matches one in a Go template.
var action = regexp.MustCompile(`\{\{.*?\}\}`)

func (c *inflation) addPatches(k *kustomization) {
	c.IsRenamed = c.IsRenamed || k.Get("namePrefix").String()+k.Get("nameSuffix").String() != ""
	for _, field := range patchFields {
		for _, patch := range k.Get(field).Items() {
			c.Patches, c.Files = append(c.Patches, patch.YAML()), append(c.Files, k.file)
			source.AddPatchFile(c.checkout.Snapshot, c.Spec, k.dir, cmp.Or(patch.Get("path"), patch).String())
			content := cmp.Or(patch.Get("patch").String(), c.Patches[len(c.Patches)-1].String())
			if !strings.HasPrefix(field, "patches") {
				content = "" // The kind of a transformer is not that of its target.
			}
			c.AddPatch(patch.Get("target"), content)
		}
	}
}

// An inflation makes a release of one entry of helmCharts.
type inflation struct {
	manifest.Draft
	checkout manifest.View
	dir      string
	entry    *manifest.Value
}

// checkFields makes the checks that follow decoding.
func (c *inflation) checkFields() {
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
	if repository == "" || c.checkout.Snapshot.IsFolder(local) {
		c.Chart = release.Chart{Path: local, At: name.Place()}
		if !c.checkout.Snapshot.Exists(local) && c.checkout.Ignored(local) {
			c.Chart = release.Chart{Git: true, Name: name.String(), At: name.Place()} // It is made at the deploy.
		}
		return
	}
	c.Chart = release.Chart{
		Repository: repository, Name: name.String(), Devel: c.entry.Get("devel").IsTrue(), At: name.Place(),
	}
	source.SetVersion(c.Spec, version.Text())
}
