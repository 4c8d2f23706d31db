package evaluate

import (
	"errors"
	"fmt"
	"path"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// unavailable reports a chart that could not be loaded.
func (ev *Evaluator) unavailable(spec *release.Spec, err error) problem.Problem {
	wanted := spec.Chart
	p := problem.Problem{Rule: rule.ChartUnavailable, At: spec.ChartPlace(), Message: err.Error(), Cause: wanted.String()}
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
		p.Cause = missing.Innermost().Error()
	case errors.Is(err, ErrUnreachable):
		p.Rule, p.Help = rule.NotChecked, "map the chart to a local copy under charts: in .helmvet.yaml"
	case wanted.Path != "":
		p.Message = fmt.Sprintf("the chart %s does not load: %v", wanted, err)
		if isBroken {
			ev.placeInFile(&p, path.Join(wanted.Path, broken.File), err)
		}
	}
	p.NeedsFetch = errors.Is(err, chartstore.ErrNotFetched)
	if p.NeedsFetch || p.Rule == rule.NotChecked || errors.Is(err, chartstore.ErrNoSource) {
		p.Severity = severityOfAbsence(spec, p.NeedsFetch)
	}
	return p
}

// severityOfAbsence weighs a chart that may be fine, but is not here. It returns "" for the rule's own.
func severityOfAbsence(spec *release.Spec, canBeFetched bool) lint.Severity {
	isAskedFor := spec.At.File != nil && spec.At.File.Path == workspace.CommandLine && !spec.IsPrinted
	switch {
	case isAskedFor:
		return ""
	case spec.Chart.Path == "" && !spec.HasOverrides(), spec.IsPrinted && (spec.Guessed || spec.IsAside || !canBeFetched):
		return lint.Info
	case spec.Guessed || spec.IsPrinted:
		return lint.Warning // The user has not written this release down for helmvet to check.
	}
	return ""
}

// staleLock reports a lock file with which the missing dependencies cannot be built.
func staleLock(e *Evaluation) []problem.Problem {
	if !e.Spec.BuildsDependencies || !e.Chart.NeedsBuild || !e.Chart.HasStaleLock() {
		return nil
	}
	p := problem.Problem{
		Rule: rule.ChartUnavailable, Cause: e.Chart.Path,
		Message: fmt.Sprintf("the lock file of the chart %s is older than its list of dependencies, so `helm dependency build` fails at the deploy", e.Chart.Path),
		Help:    "run `helm dependency update` in the chart's folder, and commit the lock file",
	}
	if e.Spec.Guessed {
		p.Severity = lint.Warning
	}
	return []problem.Problem{p}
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
