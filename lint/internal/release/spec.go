// Package release describes a release as a value: all that Helm is given, and
// where the user wrote it.
package release

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// A Spec is one deploy of a chart.
type Spec struct {
	// ID is given once all releases of a unit are known.
	ID ID
	// Name and Namespace are empty for Helm's defaults, and may hold
	// [text.StandIn].
	Name, Namespace string
	// At is where the release is declared.
	At    text.Place
	Chart Chart
	// Layers are the overrides, weakest first.
	Layers []values.Layer
	// Files are the clean paths that this release reads, apart from its chart
	// and from those of the whole unit.
	Files []string

	KubeVersion string
	APIVersions []string
	// HelmVersion is that of the deploying Helm, where the tool tells it.
	HelmVersion string
	SkipSchema  bool
	IsUpgrade   bool

	// Problems are mistakes that the source itself sees in this release.
	Problems []problem.Problem
	// Unchecked says that the release cannot be rendered. Problems says why.
	Unchecked bool
	// NoCluster says that the release is rendered as by helm template, so that
	// it is certain what lookup and .Capabilities give.
	NoCluster bool
	// Guessed marks a release that helmvet made up to try a chart that nothing
	// deploys. A value that it lacks is no mistake.
	Guessed bool
}

// UseHelm has the release deployed by Helm's own command line of a version.
func (s *Spec) UseHelm(version string) {
	s.HelmVersion = version
	for i := range s.Layers {
		s.Layers[i].AllDocuments = s.IsHelm4()
	}
}

// IsHelm4 reports whether the release is deployed by Helm 4 or lates.
func (s *Spec) IsHelm4() bool {
	version, err := semver.NewVersion(s.HelmVersion)
	return err == nil && version.Major() >= 4
}

// Title names the release for a message, before its chart is loaded.
func (s *Spec) Title() string {
	return strings.ReplaceAll(cmp.Or(s.Name, s.Chart.Name, s.Chart.Path), text.StandIn, "…")
}

// ChartPlace returns where the chart is named, or else the release.
func (s *Spec) ChartPlace() text.Place {
	if s.Chart.At.File != nil {
		return s.Chart.At
	}
	return s.At
}
