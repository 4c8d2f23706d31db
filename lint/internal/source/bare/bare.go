// Package bare makes releases of charts and values files that no deploy tool mentions.
package bare

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
)

var chartComment = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*helmvet:[ \t]*chart[ \t]+(\S.*?)[ \t\r]*$`)

// FindAnnotated finds the values files that name their chart in a comment.
func FindAnnotated(repository *source.Repository) []source.Unit {
	var units []source.Unit
	for _, name := range repository.Files {
		if !isYAML(name) {
			continue
		}
		file, err := repository.Snapshot.Read(name)
		if err == nil && strings.Contains(file.Content, "helmvet:") && chartComment.MatchString(file.Content) {
			units = append(units, func(snapshot *workspace.Snapshot) source.Found { return annotated(snapshot, name) })
		}
	}
	return units
}

func annotated(snapshot *workspace.Snapshot, name string) source.Found {
	found := source.Found{Files: []string{name}}
	file, err := snapshot.Read(name)
	if err != nil {
		return found
	}
	for _, at := range chartComment.FindAllStringSubmatchIndex(file.Content, -1) {
		chart := file.Span(at[2], at[3]).Text()
		found.Releases = append(found.Releases, &release.Spec{
			At: chart.Place(), Chart: source.ChartNamed(snapshot, chart, "", path.Dir(name)),
			Layers: []values.Layer{{Syntax: lint.YAML, Text: file.Text()}},
		})
	}
	return found
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// Guess makes up a release for each values file that belongs to a chart, and
// for each chart with its defaults, unless its own path is among the used ones.
func Guess(repository *source.Repository, used map[string]bool) (units []source.Unit) {
	charts := chartsOf(repository)
	charts.adopt(used)
	for _, c := range charts.all {
		isUsed := used[repository.Snapshot.OwnPath(c.dir)]
		if !c.isInstallable() {
			if why := c.whyNotInstalled(); why != "" && !isUsed {
				units = append(units, c.note(path.Join(c.dir, "Chart.yaml"), "this chart went unchecked: "+why, "to check it, name it on the command line"))
			}
			continue
		}
		hasEnvironments := slices.ContainsFunc(c.valuesFiles, c.isEnvironment)
		if !isUsed {
			units = append(units, c.unit("", !hasEnvironments, false))
		}
		for _, name := range c.valuesFiles {
			isExample := isUsed && workspace.Within(name, c.dir) && !charts.spokenFor[c.dir]
			units = append(units, c.unit(name, !isUsed && c.isEnvironment(name), isExample))
		}
		units = append(units, c.notes...)
	}
	return units
}

// unit returns the guess of the chart with a values file, or with none.
func (c *candidate) unit(valuesFile string, isEnvironment, isExample bool) source.Unit {
	return func(snapshot *workspace.Snapshot) source.Found {
		at := source.Top(snapshot, path.Join(c.dir, "Chart.yaml"))
		spec := &release.Spec{At: at, Chart: release.Chart{Path: c.dir, At: at}, Guessed: true, IsEnvironment: isEnvironment}
		if isExample {
			spec.Doubt = "the chart is deployed with other values, so these may be only an example"
		}
		if valuesFile != "" {
			source.AddValuesFile(snapshot, spec, ".", text.Computed(valuesFile, at))
		}
		return source.Found{Releases: []*release.Spec{spec}}
	}
}

// note returns the unit that says why a file is not tried.
func (c *candidate) note(name, message, help string) source.Unit {
	return source.Reporting(*problem.Skipped(source.Top(c.repository.Snapshot, name), "%s", message).WithHelp(help))
}

var sample = regexp.MustCompile(`(?i)(^|[/._-])(ci|tests?|examples?|samples?|lint)([/._-]|$)`)

// isEnvironment tells values that are deployed from those of a test or an example.
func (c *candidate) isEnvironment(valuesFile string) bool {
	fromRoot := c.repository.FromRoot(valuesFile)
	return !sample.MatchString(path.Join(strings.Split(fromRoot, "/")[chart.Nearness(fromRoot, c.fromRoot):]...))
}
