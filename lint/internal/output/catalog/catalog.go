// Package catalog finds the CRDs that a release does not install itself: those
// that the configuration names, and those of the rest of the repository.
//
// It searches only when a kind is asked for, and always the whole repository,
// so that a check of one file finds the same CRDs as a check of all.
package catalog

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A Catalog is safe for concurrent use.
type Catalog struct {
	evaluator *evaluate.Evaluator
	// named are the files, folders and charts of the configuration, and configured the CRDs in them.
	named      []string
	configured func() []*kube.CRD
	// repository returns the CRDs in plain manifests, and the releases that may install others.
	repository func() ([]*kube.CRD, []*release.Spec)

	installed once.Map[release.Digest, []*kube.CRD, error]
	byKind    once.Map[kube.Kind, []*kube.CRD, error]
}

// New returns the catalog of a repository. Configured are the files, folders
// and charts under crds in the configuration. The fleet is asked for once, if at all.
func New(evaluator *evaluate.Evaluator, configured []string, whole func() *fleet.Fleet) *Catalog {
	c := &Catalog{evaluator: evaluator, named: configured}
	c.repository = sync.OnceValues(func() ([]*kube.CRD, []*release.Spec) { return c.search(whole()) })
	c.configured = sync.OnceValue(func() (crds []*kube.CRD) {
		for _, name := range configured {
			crds = append(crds, c.at(name)...)
		}
		return crds
	})
	return c
}

// Find returns the CRDs that may define a kind for a release which installs
// some of its own. The repository counts only where nothing nearer has one.
func (c *Catalog) Find(kind kube.Kind, own []*kube.CRD) []*kube.CRD {
	if near := slices.Concat(own, kube.Defining(kind, c.configured())); len(near) > 0 {
		return near
	}
	found, _ := c.byKind.Get(kind, func() ([]*kube.CRD, error) {
		crds, installers := c.repository()
		for _, spec := range installers {
			if loaded, err := c.evaluator.Load(spec.Chart, spec.Helm()); err == nil && loaded.MayInstallCRD(kind.Group) {
				crds = slices.Concat(crds, c.installedBy(spec))
			}
		}
		if crds = kube.Defining(kind, distinct(crds)); len(crds) > 0 {
			return crds, nil
		}
		return kube.Defining(kind, c.fromSchemas(kind)), nil
	})
	return found
}

// distinct returns some CRDs without the copies among them.
func distinct(crds []*kube.CRD) []*kube.CRD {
	byContent := func(a, b *kube.CRD) int { return strings.Compare(a.Content, b.Content) }
	isCopy := func(a, b *kube.CRD) bool { return a.Content == b.Content }
	return slices.CompactFunc(slices.SortedFunc(slices.Values(crds), byContent), isCopy)
}

// schemaFile matches GROUP/KIND_VERSION.json, which is the layout of the public catalogs.
var schemaFile = regexp.MustCompile(`([^/]+)/([a-z0-9]+)_(v\d\w*)\.json$`)

// fromSchemas reads only the files of one kind, since a catalog has thousands.
func (c *Catalog) fromSchemas(kind kube.Kind) (crds []*kube.CRD) {
	for _, folder := range c.named {
		schemas := map[string]string{}
		entries, _ := c.evaluator.Snapshot.ReadDir(path.Join(folder, kind.Group)) // Most have no such folder.
		for _, entry := range entries {
			name := path.Join(folder, kind.Group, entry.Name())
			if match := schemaFile.FindStringSubmatch(name); match != nil && strings.EqualFold(match[2], kind.Kind) {
				schemas[match[3]] = c.read(name)
			}
		}
		if len(schemas) > 0 {
			crds = append(crds, kube.CRDOf(kind, schemas))
		}
	}
	return crds
}

// publishedDependency matches one whose files are not those of the repository.
var publishedDependency = regexp.MustCompile(`repository["']?: *["']?(https?:|oci:|@|alias:|[>|])`)

// search goes by the text of the files, which is much quicker than loading each chart.
func (c *Catalog) search(f *fleet.Fleet) (crds []*kube.CRD, installers []*release.Spec) {
	files := f.Files()
	var leads []string
	for _, name := range files {
		content := c.read(name)
		own := kube.CRDsIn(content)
		namesCharts := slices.Contains([]string{"Chart.yaml", "requirements.yaml"}, path.Base(name)) &&
			publishedDependency.MatchString(content)
		if own != nil || isArchive(name) || namesCharts {
			crds, leads = append(crds, own...), append(leads, name)
		}
	}
	for _, r := range f.Releases {
		_, isListed := slices.BinarySearch(files, workspace.Join(r.Chart.Path, "Chart.yaml"))
		if (r.Chart.Path == "" || !isListed || slices.ContainsFunc(leads, r.HasInChart)) && MayInstall(c.evaluator, r.Spec) {
			installers = append(installers, r.Spec)
		}
	}
	return crds, installers
}

func (c *Catalog) installedBy(spec *release.Spec) []*kube.CRD {
	crds, _ := c.installed.Get(spec.Digest(), func() ([]*kube.CRD, error) {
		e := c.evaluator.Render(spec)
		if !e.Renderable {
			return nil, nil
		}
		return e.Renderer().CRDs(e.Output), nil
	})
	return crds
}

// at returns the CRDs in a file or a folder, or those that a chart installs by default.
func (c *Catalog) at(name string) (crds []*kube.CRD) {
	snapshot := c.evaluator.Snapshot
	if isArchive(name) || snapshot.Exists(workspace.Join(name, "Chart.yaml")) {
		return c.installedBy(&release.Spec{Chart: release.Chart{Path: name}, SkipSchema: true})
	}
	entries, err := snapshot.ReadDir(name)
	if err != nil {
		return kube.CRDsIn(c.read(name))
	}
	for _, entry := range entries {
		// A link to a folder could lead in a circle.
		inner := workspace.Join(name, entry.Name())
		if entry.IsDir() || !schemaFile.MatchString(inner) && !snapshot.IsFolder(inner) {
			crds = append(crds, c.at(inner)...)
		}
	}
	return crds
}

// read returns the text of a manifest or a template, or "" for any other file.
func (c *Catalog) read(name string) string {
	if !slices.Contains([]string{".yaml", ".yml", ".json", ".tpl"}, path.Ext(name)) {
		return ""
	}
	file, err := c.evaluator.Snapshot.Read(name)
	if err != nil {
		return "" // Its kinds are then counted among those without a CRD.
	}
	return file.Content
}

func isArchive(name string) bool { return path.Ext(name) == ".tgz" }
