package bare

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// shareWithin is how much of a file a chart has to know, for one in its folder with no usual name.
const shareWithin = 0.5

var (
	valuesWord = regexp.MustCompile(`(?i)values|(^|[/._-])(envs?|environments?|examples?|overrides?|dev|stag(e|ing)|prod(uction)?)([/._-]|$)`)
	// otherFormat matches what is no values file: a manifest, a template, or a file of some other tool.
	otherFormat = regexp.MustCompile(`(?m)^(apiVersion:|\{[{%]|sops:|releases:|suite:)`)
)

// pipeline matches the files of CI services and of Compose, which are also named after environments.
var pipeline = regexp.MustCompile(`(?m)^(jobs|stages|services):`)

// LooksLikeValues reports whether a file may be a values file, by its name and its format.
func LooksLikeValues(snapshot *workspace.Snapshot, name string) bool {
	if !isYAML(name) || !valuesWord.MatchString(name) {
		return false
	}
	file, err := snapshot.Read(name)
	return err == nil && !otherFormat.MatchString(file.Content) &&
		(strings.Contains(name, "values") || !pipeline.MatchString(file.Content))
}

// SuitsSomeChart reports whether a chart of the repository knows most keys of a file, whatever its name.
func SuitsSomeChart(repository *source.Repository, name string) bool {
	if !isYAML(name) {
		return false
	}
	top := valuesIn(repository.Snapshot, name)
	knows := func(c *candidate) bool { return c.vocabulary().share(top) > shareWithin }
	return top != nil && slices.ContainsFunc(chartsOf(repository).all, knows)
}

// adopt gives each chart the values files that no release uses, and that belong to it.
func (charts *candidates) adopt(used map[string]bool) {
	for name := range used {
		charts.spokenFor[path.Dir(name)] = charts.spokenFor[path.Dir(name)] || isYAML(name)
	}
	taken := maps.Clone(used)
	// Links come last: the name of the file itself tells more about what it is for.
	var links []string
	for _, name := range charts.Files {
		if len(charts.all) == 0 || !isYAML(name) {
			continue
		}
		if charts.Snapshot.OwnPath(name) != name {
			links = append(links, name)
		} else if !taken[name] {
			taken[name] = charts.place(name)
		}
	}
	for _, name := range links {
		own := charts.Snapshot.OwnPath(name)
		taken[own] = taken[own] || charts.place(name)
	}
}

// place gives a file to the chart that it belongs to, and reports whether there is one.
func (charts *candidates) place(name string) bool {
	owner, within := charts.around(charts.FromRoot(name))
	folder, _, _ := strings.Cut(within, "/")
	var home *candidate
	switch {
	case owner == nil:
		home = charts.beside(name)
	case path.Dir(within) == "ci" && strings.HasSuffix(within, "-values.yaml"):
		home = owner // The chart-testing tool installs these.
	case within == folder && strings.HasPrefix(within, "values-"):
		if why, help := owner.objectTo(name); why != "" {
			owner.notes = append(owner.notes, owner.note(name, "this file went unchecked: "+why, help))
			return true
		}
		home = owner
	case within == "values.yaml", slices.Contains([]string{"templates", "charts", "crds", "files"}, folder):
	case folder == "ci" || valuesWord.MatchString(within):
		if owner.vocabulary().share(valuesIn(charts.Snapshot, name)) >= shareWithin {
			home = owner
		}
	}
	if home != nil {
		home.valuesFiles = append(home.valuesFiles, name)
	}
	return home != nil
}

// foreignAction matches a template's action that is not Helm's: {{ tag }}, {% if … %}, {{ .Env.TAG }}.
var foreignAction = regexp.MustCompile(`\{%|\{\{-? *([a-z_A-Z]+ *[.|}]|\.(Env|Environment|StateValues)\b)`)

// objectTo returns why a file that is named like a values file of the chart is not one, or "".
func (c *candidate) objectTo(name string) (why, help string) {
	snapshot := c.repository.Snapshot
	top := mapIn(snapshot, name)
	file, err := snapshot.Read(name)
	if err == nil && foreignAction.MatchString(file.Content) && (top == nil || top.NotJSON() != nil) {
		return "it is a template for some other tool", ""
	}
	if c.vocabulary().isStranger(top) {
		return "its keys are not those of the chart " + c.dir, "if it is for another chart, name that in a comment: # helmvet:chart PATH"
	}
	return "", ""
}

// around returns the innermost chart that holds a file, and the file's name within it.
func (charts *candidates) around(name string) (owner *candidate, within string) {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if owner := charts.byDir[dir]; owner != nil {
			return owner, strings.TrimPrefix(name, dir+"/")
		}
		if dir == path.Dir(dir) {
			return nil, ""
		}
	}
}

// mapIn returns the map that a file holds, or nil if it is empty or holds anything else.
func mapIn(snapshot *workspace.Snapshot, name string) *yamlpos.Node {
	file, err := snapshot.Read(name)
	if err != nil {
		return nil
	}
	documents, err := yamlpos.Parse(file.Text())
	if err != nil || len(documents) == 0 || len(documents[0].Entries) == 0 {
		return nil
	}
	return documents[0]
}

// valuesIn is mapIn for a file that may well be in some other format.
func valuesIn(snapshot *workspace.Snapshot, name string) *yamlpos.Node {
	if file, err := snapshot.Read(name); err != nil || otherFormat.MatchString(file.Content) {
		return nil
	}
	return mapIn(snapshot, name)
}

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
