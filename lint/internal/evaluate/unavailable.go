package evaluate

import (
	"errors"
	"fmt"
	"path"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// unavailable reports a chart that could not be loaded.
func (ev *Evaluator) unavailable(spec *release.Spec, err error) problem.Problem {
	wanted := spec.Chart
	p := problem.Problem{Rule: rule.ChartUnavailable, At: spec.ChartPlace(), Message: err.Error()}
	missing, isMissing := errors.AsType[*chart.MissingDependencyError](err)
	broken, isBroken := errors.AsType[*helm.LoadError](err)
	switch {
	case errors.Is(err, helm.ErrLeadsOut):
		p.Message = fmt.Sprintf("the chart %s was not loaded: %v", wanted, err)
		p.Help = "if you trust the link, also name the folder that it leads to on the command line, or copy the file into the chart"
	case isMissing:
		p.Message = fmt.Sprintf("the chart %s needs %s, which is not in its charts/ folder", wanted, missing.Name)
		p.Help = "run `helm dependency build` in the chart's folder"
		p.Related = []problem.Related{{Message: missing.Cause.Error()}}
	case errors.Is(err, ErrUnreachable):
		p.Rule, p.Help = rule.NotChecked, "map the chart to a local copy under charts: in .helmvet.yaml"
	case wanted.Path != "":
		p.Message = fmt.Sprintf("the chart %s does not load: %v", wanted, err)
		if isBroken {
			ev.placeInFile(&p, path.Join(wanted.Path, broken.File), err)
		}
	}
	return p
}

// placeInFile finds a mistake in the chart's own YAML, for which Helm gives no place.
func (ev *Evaluator) placeInFile(p *problem.Problem, name string, helmSays error) {
	file, err := ev.Snapshot.Read(name)
	if err != nil {
		return
	}
	for _, cause := range values.Merge([]values.Layer{{Syntax: lint.YAML, Text: file.Text()}}).Problems {
		if cause.Rule == rule.ValuesSyntax {
			p.At, p.Message, p.HelmSays = cause.At, "the chart does not load: "+cause.Message, helmSays.Error()
		}
	}
}
