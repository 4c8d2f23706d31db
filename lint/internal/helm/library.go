package helm

import (
	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
)

// A Generation is a range of Helm's versions that make the same of a chart.
type Generation int

// The generations. EarlyHelm3 ends before 3.20.1.
const (
	Helm3 Generation = iota
	EarlyHelm3
	Helm4
)

// GenerationOf returns the generation of a version, and Helm3 for any other text.
func GenerationOf(version string) Generation {
	switch parsed, err := semver.NewVersion(version); {
	case err != nil:
		return Helm3
	case parsed.Major() >= 4:
		return Helm4
	case parsed.LessThan(semver.New(3, 20, 1, "", "")) && version != "3":
		return EarlyHelm3
	}
	return Helm3
}

// A library is the code of one generation. Charts are kept in Helm 3's type,
// whose fields Helm 4's has too.
type library interface {
	load(files []*loader.BufferedFile) (*chart.Chart, error)
	unpack(archive []byte) ([]*loader.BufferedFile, error)
	maxFileSize() int64
	// processDependencies may change the chart that it is given.
	processDependencies(c *chart.Chart, overrides map[string]any) (*chart.Chart, error)
	coalesce(c *chart.Chart, overrides map[string]any) (map[string]any, error)
	// render gives the templates object as .Release.
	render(c *chart.Chart, final map[string]any, release Release, object map[string]any) (map[string]string, error)
	sort(files map[string]string) ([]Manifest, error)
}

func (g Generation) library() library {
	return [...]library{Helm3: helm3{}, EarlyHelm3: earlyHelm3{}, Helm4: helm4{}}[g]
}
