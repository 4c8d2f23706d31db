package source

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// ChartNamed reads a chart argument as Helm does when run in dir with
// --repo repository. A path that exists wins, even over a repository.
func ChartNamed(name text.Text, repository, dir string) Chart {
	chart := Chart{Repository: repository, Name: name.String(), At: name.Place()}
	local := workspace.Join(dir, chart.Name)
	_, statErr := os.Stat(local)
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
	case statErr == nil, filepath.IsAbs(chart.Name), strings.HasPrefix(chart.Name, "."):
		return Chart{Path: local, At: chart.At}
	case repository != "":
	case rest != "" && !strings.Contains(rest, "/"):
		chart.Repository, chart.Name = alias, rest
	default:
		return Chart{Path: local, At: chart.At}
	}
	return chart
}

// String names the chart for a message.
func (c Chart) String() string {
	if c.Path != "" {
		return c.Path
	}
	name := c.Name
	if c.Repository != "" {
		name = strings.TrimSuffix(c.Repository, "/") + "/" + name
	}
	return strings.TrimSpace(name + " " + c.Version)
}
