package bare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
)

const (
	// shareBeside is how much of a file a chart has to know, for one outside its folder.
	shareBeside = 0.75
	// maxFileDepth and maxChartDepth say how far each may lie from the folder that holds both.
	maxFileDepth, maxChartDepth = 4, 2
	// maxRivals is the number of charts among which a key of its own can single one out.
	maxRivals = 5
)

var otherDeployers = []string{
	"helmfile.yaml", "helmfile.yaml.gotmpl", "kustomization.yaml", "terragrunt.hcl", "fleet.yaml",
}

// beside returns the one chart near a file that knows nearly all of its keys, or nil.
func (charts *candidates) beside(name string) *candidate {
	snapshot, fromRoot := charts.Snapshot, charts.FromRoot(name)
	if !valuesWord.MatchString(fromRoot) || charts.spokenFor[path.Dir(name)] || hasOtherDeployer(snapshot, name) {
		return nil
	}
	nearest := charts.nearest(fromRoot)
	if len(nearest) == 0 {
		return nil
	}
	top := valuesIn(snapshot, name)
	// Charts from helm create share their keys. So among several, the path or a key must single one out.
	if rivals := slices.Clone(nearest); len(rivals) > 1 {
		nearest = slices.DeleteFunc(nearest, func(c *candidate) bool {
			hasOwnKey := func() bool { return len(rivals) <= maxRivals && c.vocabulary().isAloneWith(top, rivals) }
			return !isNamedIn(fromRoot, path.Base(c.fromRoot)) && !hasOwnKey()
		})
	}
	nearest = slices.DeleteFunc(nearest, func(c *candidate) bool { return c.vocabulary().share(top) < shareBeside })
	if len(nearest) == 0 {
		return nil
	}
	return slices.MaxFunc(nearest, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.vocabulary().share(top), b.vocabulary().share(top)), len(a.fromRoot)-len(b.fromRoot))
	})
}

// hasOtherDeployer reports whether a file lies with those of a tool that helmvet
// cannot read, and which lays it over others, for a chart of its own choosing.
func hasOtherDeployer(snapshot *workspace.Snapshot, name string) bool {
	return slices.ContainsFunc([]string{path.Dir(name), path.Dir(path.Dir(name))}, func(dir string) bool {
		return slices.ContainsFunc(otherDeployers, func(file string) bool { return snapshot.Exists(path.Join(dir, file)) })
	})
}

// isNamedIn reports whether a path has a chart's name as a folder, or in a name such as web-values.yaml.
func isNamedIn(name, chartName string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool {
		rest := strings.Replace(strings.TrimSuffix(step, path.Ext(name)), chartName, "", 1)
		return strings.Contains(step, chartName) && strings.Trim(valuesWord.ReplaceAllString(rest, ""), "._-") == ""
	})
}

// nearest returns the charts that share the most folders with a file, if both lie near the last of those.
func (charts *candidates) nearest(name string) (nearest []*candidate) {
	most := 0
	for _, c := range charts.all {
		shared := chart.Nearness(c.fromRoot, name)
		if c.isSubchart || shared < most {
			continue
		}
		if shared > most {
			most, nearest = shared, nil
		}
		if depthOf(c.fromRoot)-shared <= maxChartDepth && depthOf(name)-shared <= maxFileDepth {
			nearest = append(nearest, c)
		}
	}
	return slices.DeleteFunc(nearest, func(c *candidate) bool { return !c.isInstallable() })
}

func depthOf(name string) int { return strings.Count(name, "/") + 1 }
