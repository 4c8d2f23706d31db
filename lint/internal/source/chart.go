package source

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// ChartNamed reads a chart argument as Helm does when run in dir with
// --repo repository. A path that exists wins, in Helm 3 even over a repository.
func ChartNamed(snapshot *workspace.Snapshot, name text.Text, repository, dir string) release.Chart {
	return ChartLocated(snapshot, name, repository, workspace.Join(dir, name.String()))
}

// ChartLocated is ChartNamed for a name that means local if it is a path.
func ChartLocated(snapshot *workspace.Snapshot, name text.Text, repository, local string) release.Chart {
	chart := release.Chart{Repository: repository, Name: name.String(), At: name.Place()}
	alias, rest, _ := strings.Cut(chart.Name, "/")
	switch {
	case strings.HasPrefix(chart.Name, "oci://"):
		prefix, last := path.Split(chart.Name)
		chart.Repository = strings.TrimSuffix(prefix, "/")
		if chart.Name, chart.Version, _ = strings.Cut(last, "@"); chart.Version == "" {
			chart.Name, chart.Version, _ = strings.Cut(last, ":")
		}
	case strings.Contains(chart.Name, "://"):
		chart.Repository = ""
	case snapshot.Exists(local) && repository != "":
		return release.Chart{Path: local, Repository: repository, Hidden: chart.Name, At: chart.At}
	case snapshot.Exists(local), filepath.IsAbs(chart.Name), strings.HasPrefix(chart.Name, "."):
		return release.Chart{Path: local, At: chart.At}
	case repository != "":
	case rest != "" && !strings.Contains(rest, "/"):
		chart.Repository, chart.Name = alias, rest
	default:
		return release.Chart{Path: local, At: chart.At}
	}
	return chart
}

// SetVersion gives a release's chart the version of Helm's --version, which may
// be empty. A reference that Helm refuses leaves the release unchecked.
func SetVersion(spec *release.Spec, version text.Text) {
	c, wanted := &spec.Chart, strings.TrimSpace(version.String())
	refuse := func(help, format string, args ...any) {
		at := c.At
		if wanted != "" {
			at = version.Place()
		}
		spec.GiveUp(&problem.Problem{Rule: rule.ChartUnavailable, At: at, Message: fmt.Sprintf(format, args...), Help: help})
	}
	tag, hasDigest := c.Version, strings.Contains(c.Version, "sha256:")
	if hasDigest {
		_, tag, _ = strings.Cut(c.Name, ":")
	}
	if c.Version == "" && wanted != "" {
		c.Version, c.VersionAt = wanted, version.Place()
	}
	_, notRange := semver.NewConstraint(c.Version)
	switch {
	case !helm.IsOCI(c.Repository) || c.Version == "" || strings.Contains(tag+wanted, text.StandIn):
	case tag != "" && wanted != "" && tag != wanted:
		refuse("give only one of the two", "Helm refuses the version %s, since the chart's address has the tag %s", wanted, tag)
	case hasDigest && tag == "" && wanted != "":
		c.Name += ":" + wanted
	case !hasDigest && notRange != nil:
		refuse("give a version or a range, or none for the newest", "Helm refuses %s, since it takes only a tag that is a version", c.Version)
	}
}
