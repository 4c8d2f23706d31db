package inspect

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// unavailable reports a chart that could not be loaded.
func (s *inspection) unavailable(err error) problem.Problem {
	wanted := s.release.Chart
	p := problem.Problem{Rule: rule.ChartUnavailable, At: s.release.ChartPlace(), Message: err.Error()}
	missing, isMissing := errors.AsType[*chart.MissingDependencyError](err)
	switch {
	case errors.Is(err, ErrUnreachable):
		p.Rule, p.Help = rule.NotChecked, "map the chart to a local copy under charts: in .helmvet.yaml"
	case isMissing:
		p.Message = fmt.Sprintf("the chart %s needs %s, which is not in its charts/ folder", wanted, missing.Name)
		p.Help = "run `helm dependency build` in the chart's folder"
		p.Related = []problem.Related{{Message: missing.Cause.Error()}}
	case wanted.Path != "":
		p.Message = fmt.Sprintf("the chart %s does not load: %v", wanted, err)
		// Helm gives no place for a mistake in the chart's own YAML.
		for _, name := range []string{"Chart.yaml", "values.yaml"} {
			file, readErr := s.Snapshot.Read(path.Join(wanted.Path, name))
			if readErr != nil || !strings.Contains(err.Error(), name) {
				continue
			}
			for _, cause := range values.Merge([]values.Layer{{Syntax: lint.YAML, Text: file.Text()}}).Problems {
				if cause.Rule == rule.ValuesSyntax {
					p.At, p.Message, p.HelmSays = cause.At, "the chart does not load: "+cause.Message, err.Error()
				}
			}
		}
	}
	return p
}
