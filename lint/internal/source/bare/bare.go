// Package bare makes releases of charts and values files that no deploy tool mentions.
package bare

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
	"github.com/helmvet/helmvet/lint/internal/workspace"
	"github.com/helmvet/helmvet/lint/internal/yamlpos"
)

var chartComment = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*helmvet:[ \t]*chart[ \t]+(\S.*?)[ \t\r]*$`)

// FindAnnotated finds the values files that name their chart in a comment.
func FindAnnotated(repository *source.Repository) []source.Unit {
	var units []source.Unit
	for _, name := range repository.Files {
		if extension := path.Ext(name); extension != ".yaml" && extension != ".yml" {
			continue
		}
		if file, err := repository.Snapshot.Read(name); err == nil && strings.Contains(file.Content, "helmvet:") && chartComment.MatchString(file.Content) {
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

// Guess makes up releases for the charts that are not among the used ones:
// each with its defaults, and with each of its example values files.
func Guess(repository *source.Repository, used map[string]bool) []source.Unit {
	var charts []string
	for _, name := range repository.Files {
		if path.Base(name) == "Chart.yaml" {
			charts = append(charts, path.Dir(name))
		}
	}
	var units []source.Unit
	for _, dir := range charts {
		isSubchart := path.Base(path.Dir(dir)) == "charts" && slices.Contains(charts, path.Dir(path.Dir(dir)))
		if used[repository.Snapshot.OwnPath(dir)] || isSubchart {
			continue
		}
		examples := slices.DeleteFunc(slices.Clone(repository.Files), func(name string) bool { return !isExample(name, dir) })
		units = append(units, func(snapshot *workspace.Snapshot) source.Found { return guesses(snapshot, dir, examples) })
	}
	return units
}

func isExample(name, dir string) bool {
	folder, base := path.Split(name)
	if !strings.HasSuffix(base, ".yaml") {
		return false
	}
	return strings.HasPrefix(base, "values-") && path.Clean(folder) == dir ||
		strings.HasSuffix(base, "-values.yaml") && path.Clean(folder) == path.Join(dir, "ci")
}

func guesses(snapshot *workspace.Snapshot, dir string, examples []string) source.Found {
	var found source.Found
	var at text.Place
	if file, err := snapshot.Read(path.Join(dir, "Chart.yaml")); err == nil {
		at.Span = file.Line(1)
		if documents, _ := yamlpos.Parse(file.Text()); len(documents) > 0 && documents[0].Get("type").String() == "library" {
			return found
		}
	}
	guess := func() *release.Spec {
		spec := &release.Spec{At: at, Chart: release.Chart{Path: dir, At: at}, Guessed: true}
		found.Releases = append(found.Releases, spec)
		return spec
	}
	guess()
	for _, name := range examples {
		source.AddValuesFile(snapshot, guess(), ".", text.Computed(name, at))
	}
	return found
}
