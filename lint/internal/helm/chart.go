package helm

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// A Chart is a chart as Helm has loaded it. What its methods return must not be changed.
type Chart struct {
	loaded *chart.Chart
	// library is that of the Helm which has loaded it.
	library library
}

// A File is a file of a chart, by its path within the chart.
type File = *chart.File

// A Dependency is an entry under dependencies in a Chart.yaml.
type Dependency = chart.Dependency

// Name returns the chart's name, or its alias in an [Instance].
func (c Chart) Name() string { return c.loaded.Name() }

// Version returns the chart's version.
func (c Chart) Version() string { return c.loaded.Metadata.Version }

// KubeVersion returns the range of Kubernetes versions that the chart accepts, or "".
func (c Chart) KubeVersion() string { return c.loaded.Metadata.KubeVersion }

// IsLibrary reports whether the chart only holds helpers for other charts.
func (c Chart) IsLibrary() bool { return strings.EqualFold(c.loaded.Metadata.Type, "library") }

// Prefix returns what Helm puts before the names of the chart's templates.
func (c Chart) Prefix() string { return c.loaded.ChartFullPath() }

// Values returns the chart's values.yaml, without those of its subcharts.
func (c Chart) Values() map[string]any { return c.loaded.Values }

// ValuesFile returns the chart's values.yaml as it is stored, or nil.
func (c Chart) ValuesFile() []byte {
	i := slices.IndexFunc(c.loaded.Raw, func(file *chart.File) bool { return file.Name == chartutil.ValuesfileName })
	if i >= 0 {
		return c.loaded.Raw[i].Data
	}
	return nil
}

// Schema returns the chart's values.schema.json, or nil.
func (c Chart) Schema() []byte { return c.loaded.Schema }

// Templates returns the files in templates/.
func (c Chart) Templates() []File { return c.loaded.Templates }

// Files returns what templates can read with .Files.
func (c Chart) Files() []File { return c.loaded.Files }

// AllFiles returns the Files and the Templates of the chart and of its subcharts at any depth.
func (c Chart) AllFiles() (files, templates []File) {
	for queue := []*chart.Chart{c.loaded}; len(queue) > 0; queue = append(queue[1:], queue[0].Dependencies()...) {
		files, templates = append(files, queue[0].Files...), append(templates, queue[0].Templates...)
	}
	return files, templates
}

// HasFile reports whether .Files.Get or .Files.Glob finds a name in the chart, or in one of its subcharts.
func (c Chart) HasFile(name string) bool {
	pattern, err := glob.Compile(name, '/')
	fits := func(file File) bool { return file.Name == name || err == nil && pattern.Match(file.Name) }
	files, _ := c.AllFiles()
	return slices.ContainsFunc(files, fits)
}

// CRDFiles returns the files in the crds/ folders of the chart and its subcharts, by their full names.
func (c Chart) CRDFiles() []File {
	return each(c.loaded.CRDObjects(), func(crd chart.CRD) File {
		return &chart.File{Name: crd.Filename, Data: crd.File.Data}
	})
}

// Subcharts returns the charts in charts/.
func (c Chart) Subcharts() []Chart {
	return each(c.loaded.Dependencies(), func(subchart *chart.Chart) Chart { return Chart{subchart, c.library} })
}

// HasSubchart reports whether charts/ holds a dependency. Like Helm, it compares only names.
func (c Chart) HasSubchart(name string) bool {
	return slices.ContainsFunc(c.loaded.Dependencies(), func(own *chart.Chart) bool { return own.Name() == name })
}

// Dependencies returns what the chart declares, whether or not charts/ holds it.
func (c Chart) Dependencies() []Dependency {
	return each(c.loaded.Metadata.Dependencies, func(d *Dependency) Dependency { return *d })
}

// Wants returns the version of a dependency in Chart.lock, if that meets the declared one, and else that.
func (c Chart) Wants(declared Dependency) string {
	for _, locked := range slices.Backward(cmp.Or(c.loaded.Lock, &chart.Lock{}).Dependencies) {
		if locked != nil && locked.Name == declared.Name && InRange(declared.Version, locked.Version) {
			return locked.Version
		}
	}
	return declared.Version
}

// SetSubcharts changes the charts/ of a chart that was just loaded, as `helm dependency build` would.
func (c Chart) SetSubcharts(subcharts []Chart) {
	c.loaded.SetDependencies(each(subcharts, func(subchart Chart) *chart.Chart { return subchart.loaded })...)
}

// SetBuild gives the version of a chart that was just loaded other build metadata.
func (c Chart) SetBuild(metadata string) {
	version, _, _ := strings.Cut(c.Version(), "+")
	c.loaded.Metadata.Version = version + "+" + metadata
}

// UseValuesFiles makes the merge of some of its own files the defaults of a
// chart that was just loaded.
func (c Chart) UseValuesFiles(names []string) error {
	merged := map[string]any{}
	for _, name := range names {
		i := slices.IndexFunc(c.loaded.Raw, func(file *chart.File) bool { return file.Name == path.Clean(name) })
		if i < 0 {
			return fmt.Errorf("it has no values file %s", name)
		}
		own, err := chartutil.ReadValues(c.loaded.Raw[i].Data)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		Overlay(merged, own)
	}
	c.loaded.Values = merged
	return nil
}

// copyChart returns a shallow copy of a chart and its subcharts, and lets
// adjust change each one.
func copyChart(original *chart.Chart, adjust func(*chart.Chart)) *chart.Chart {
	copied := *original
	adjust(&copied)
	copied.SetDependencies()
	for _, subchart := range original.Dependencies() {
		copied.AddDependency(copyChart(subchart, adjust))
	}
	return &copied
}
