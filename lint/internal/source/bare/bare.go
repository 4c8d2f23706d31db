// Package bare makes releases of charts and values files that no deploy tool mentions.
package bare

import (
	"path"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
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
