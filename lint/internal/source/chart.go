package source

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// ChartNamed reads a chart argument as Helm does when run in dir with
// --repo repository. A path that exists wins, even over a repository.
func ChartNamed(snapshot *workspace.Snapshot, name text.Text, repository, dir string) release.Chart {
	chart := release.Chart{Repository: repository, Name: name.String(), At: name.Place()}
	local := workspace.Join(dir, chart.Name)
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
