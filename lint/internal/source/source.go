// Package source is the seam between deploy tools and the rest of helmvet.
//
// Each package beneath it knows one tool: it turns that tool's files into
// releases, with the tool's precedence and escaping already applied. Nothing
// downstream knows which tool a release came from.
package source

import (
	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Finder picks the files of one tool out of a repository.
type Finder func(*Repository) []Unit

// A Repository is what a Finder may search.
type Repository struct {
	// Root is the top folder, as a clean path.
	Root string
	// Files are the clean paths of all files beneath Root that are neither
	// ignored nor excluded, sorted.
	Files []string
	// Named are the files and folders that the user asked about. Files among
	// them are in Files too.
	Named []string
	FS    *workspace.FS
	// Ignored reports whether Git would ignore a clean path, which need not exist.
	Ignored func(path string) bool

	// Vars and VarFiles are the arguments of --var and --var-file.
	Vars, VarFiles []string
	Getenv         func(name string) string
}

// A Unit reads the smallest group of files that makes sense alone, such as a
// Terraform root module. To check a fix, the driver calls it again on an
// edited workspace, so it must read through fs, give the same releases in the
// same order for the same text, and be safe for concurrent calls.
type Unit func(fs *workspace.FS) Found

// Found is what a Unit holds.
type Found struct {
	Releases []*Release
	// Problems concern the tool or its files rather than one release.
	Problems []problem.Problem
	// Files are the clean paths that every release of the unit depends on.
	Files []string
	// Secrets are texts that the tool treats as sensitive. Neither they nor
	// fragments of them are ever shown.
	Secrets []text.Text
}

// A Release is one deploy of a chart.
type Release struct {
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
	// Sample marks a release that helmvet made up to try a chart that nothing
	// deploys. A value that it lacks is no mistake.
	Sample bool
}

// UseHelm has the release deployed by Helm's own command line of a version.
func (r *Release) UseHelm(version string) {
	r.HelmVersion = version
	for i := range r.Layers {
		r.Layers[i].AllDocuments = r.IsHelm4()
	}
}

// IsHelm4 reports whether the release is deployed by Helm 4 or later.
func (r *Release) IsHelm4() bool {
	version, err := semver.NewVersion(r.HelmVersion)
	return err == nil && version.Major() >= 4
}

// A Chart says where a release's chart is: at Path, or else in a repository.
type Chart struct {
	// Path is the clean path of a folder or an archive.
	Path string
	// Repository is an http(s) or oci URL without the chart's name, or the
	// name under which Helm knows a repository. It is empty when Name is the
	// URL of an archive.
	Repository string
	Name       string
	// Version is a version, a range, a digest, or empty for the newest.
	Version string
	// Devel admits pre-releases when Version is empty.
	Devel bool
	// ValuesFiles, if any, are files inside the chart whose merge replaces
	// the chart's values.yaml.
	ValuesFiles []string
	// WithoutDefaults says that the chart's values.yaml counts as empty.
	WithoutDefaults bool
	// Git says that Repository is a Git repository or a bucket, and Name the
	// last part of a path in it. Such a chart is never downloaded.
	Git    bool
	Access Access
	// At is where the chart is named.
	At text.Place
}

// Access holds Helm's flags for reaching a repository. Paths are clean.
type Access struct {
	Username, Password                      string
	CAFile, CertFile, KeyFile               string
	PlainHTTP, InsecureTLS, PassCredentials bool
}
