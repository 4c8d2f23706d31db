package release

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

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
	// Build, if not empty, is what the deployer puts after a + in the chart's version.
	Build string
	// Hidden is the name of the chart in Repository, if a folder of that name is at Path.
	// Helm 3 takes the folder, and Helm 4 the repository.
	Hidden string
	// At is where the chart is named. VersionAt is where its version is, if that is elsewhere.
	At, VersionAt text.Place
}

// Access holds Helm's flags for reaching a repository. Paths are clean.
type Access struct {
	Username, Password                      string
	CAFile, CertFile, KeyFile               string
	PlainHTTP, InsecureTLS, PassCredentials bool
}

// String names the chart for a message, without the tokens in the query of its address.
func (c Chart) String() string {
	if c.Path != "" {
		return c.Path
	}
	name := c.Name
	if c.Repository != "" {
		repository, _, _ := strings.Cut(c.Repository, "?")
		name = strings.TrimSuffix(repository, "/") + "/" + name + c.Repository[len(repository):]
	}
	return strings.TrimSpace(new(secret.Set).HideQuery(name) + " " + c.Version)
}
