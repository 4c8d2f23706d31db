package bare

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A candidate is a chart as far as its text tells. Loading every chart of a
// repository would take longer than checking the few that a change concerns.
type candidate struct {
	// dir is a clean path. fromRoot is the same from the top of the repository, so
	// that what lies near it does not depend on the working folder.
	dir, fromRoot string
	repository    *candidates
	isSubchart    bool
	metadata      func() chart.Metadata
	// templates returns the content of each, by its name within templates/.
	templates       func() map[string]string
	vocabulary      func() *vocabulary
	whyNotInstalled func() string

	// valuesFiles belong to it. Others only have the name of one, and notes say so.
	valuesFiles []string
	notes       []source.Unit
}

// candidates are the charts of a repository.
type candidates struct {
	*source.Repository
	all []*candidate
	// byDir holds them by fromRoot.
	byDir map[string]*candidate
	// spokenFor holds the folders that releases take values files from. Another
	// file there is most likely one that is no longer deployed.
	spokenFor map[string]bool
}

func chartsOf(repository *source.Repository) *candidates {
	charts := &candidates{Repository: repository, byDir: map[string]*candidate{}, spokenFor: map[string]bool{}}
	for _, name := range repository.Files {
		if path.Base(name) != "Chart.yaml" {
			continue
		}
		c := &candidate{dir: path.Dir(name), fromRoot: path.Dir(repository.FromRoot(name)), repository: charts}
		c.metadata = sync.OnceValue(func() chart.Metadata { return chart.ReadMetadata(repository.Snapshot, c.dir) })
		c.templates, c.vocabulary = sync.OnceValue(c.readTemplates), sync.OnceValue(c.readVocabulary)
		c.whyNotInstalled = sync.OnceValue(c.findWhyNotInstalled)
		charts.all, charts.byDir[c.fromRoot] = append(charts.all, c), c
	}
	for _, c := range charts.all {
		c.isSubchart = path.Base(path.Dir(c.fromRoot)) == "charts" && charts.byDir[path.Dir(path.Dir(c.fromRoot))] != nil
	}
	return charts
}

func (c *candidate) content(name string) string {
	file, err := c.repository.Snapshot.Read(path.Join(c.dir, name))
	if err != nil {
		return ""
	}
	return file.Content
}

func (c *candidate) readTemplates() map[string]string {
	templates, folder := map[string]string{}, path.Join(c.dir, "templates")
	for _, file := range manifest.Beneath(c.repository.Files, folder) {
		name := strings.TrimPrefix(file, folder+"/")
		templates[name] = c.content("templates/" + name)
	}
	return templates
}

// isInstallable reports whether anyone would install the chart as it is.
func (c *candidate) isInstallable() bool {
	return !c.isSubchart && !c.isLibrary() && c.whyNotInstalled() == ""
}

func (c *candidate) isLibrary() bool { return strings.EqualFold(c.metadata().Type, "library") }

// findWhyNotInstalled returns the reason that a chart does not state itself, or "".
func (c *candidate) findWhyNotInstalled() string {
	switch {
	case c.isSubchart || c.isLibrary():
	case c.isFixture():
		return "it is the input of a test"
	case c.isStarter():
		return "it is a starter, which new charts are made from"
	case c.onlyLendsHelpers():
		return "it only has helpers for other charts"
	case generatedVersion.MatchString(c.content("Chart.yaml")):
		return "its version is filled in when it is packaged"
	case c.borrowsHelpers():
		return "it is a dependency that uses the helpers of the chart around it"
	}
	return ""
}

// isFixture reports whether the chart is the input of some test, which may well
// be broken on purpose, unless the user has asked about that folder.
func (c *candidate) isFixture() bool {
	for dir := path.Dir(c.fromRoot); dir != path.Dir(dir); dir = path.Dir(dir) {
		isNamed := func(named string) bool {
			return strings.HasPrefix(c.repository.FromRoot(named)+"/", dir+"/") && c.repository.Snapshot.IsFolder(named)
		}
		if slices.Contains([]string{"testdata", "fixtures", "test", "tests"}, path.Base(dir)) &&
			!slices.ContainsFunc(c.repository.Named, isNamed) {
			return true
		}
	}
	return false
}

// generated matches what a generator fills in: {{ cookiecutter.name }}, ${name}, <name>, __name__, @name@.
const generated = `:[^#\n]*(\{\{|\$|<|__|@|%)`

var (
	generatedName    = regexp.MustCompile(`(?m)^name` + generated)
	generatedVersion = regexp.MustCompile(`(?m)^version` + generated)
	helperName       = regexp.MustCompile(`\b(define|include|template) +"([^"]+)"`)
)

// isStarter reports whether new charts are made from this one.
func (c *candidate) isStarter() bool {
	const helmsMark = "<CHARTNAME>"
	for _, content := range c.templates() {
		if strings.Contains(content, helmsMark) {
			return true
		}
	}
	return generatedName.MatchString(c.content("Chart.yaml")) || strings.Contains(c.content("values.yaml"), helmsMark)
}

// onlyLendsHelpers reports whether the chart is a library from before Helm had that type.
func (c *candidate) onlyLendsHelpers() bool {
	hasHelpers := false
	for name := range c.templates() {
		isTest := strings.HasPrefix(name, "test/") || strings.HasPrefix(name, "tests/")
		switch {
		case strings.HasPrefix(path.Base(name), "_"):
			hasHelpers = true
		case !isTest && name != "NOTES.txt":
			return false
		}
	}
	return hasHelpers && len(c.metadata().Dependencies) == 0 &&
		len(manifest.Beneath(c.repository.Files, path.Join(c.dir, "charts"))) == 0
}

// borrowsHelpers reports whether the chart calls helpers that it cannot have,
// and another chart here depends on it.
func (c *candidate) borrowsHelpers() bool {
	isDependent := func(other *candidate) bool {
		return slices.ContainsFunc(other.metadata().Dependencies, func(d helm.Dependency) bool {
			return d.Name == c.metadata().Name
		})
	}
	if len(c.metadata().Dependencies) > 0 || !slices.ContainsFunc(c.repository.all, isDependent) {
		return false
	}
	isDefined := map[string]bool{}
	for _, content := range c.templates() {
		for _, match := range helperName.FindAllStringSubmatch(content, -1) {
			isDefined[match[2]] = isDefined[match[2]] || match[1] == "define"
		}
	}
	return slices.Contains(slices.Collect(maps.Values(isDefined)), false)
}
