package check

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// lostLayer returns the place of a source of values that was in the repository before the change, and now is not.
func lostLayer(before, after *release.Spec) (at text.Place, isLost bool) {
	if len(before.Layers) != len(after.Layers) || len(after.Problems) > len(before.Problems) {
		return at, false
	}
	for i, layer := range after.Layers {
		if layer.IsUnknown() && !before.Layers[i].IsUnknown() {
			return layer.Text.Place(), true
		}
	}
	return at, false
}

// canCompare reports whether the chart and the values of both states are at hand, in the right version.
func canCompare(before, after *inspect.Inspection) bool {
	_, isLost := lostLayer(before.Evaluation.Spec, after.Evaluation.Spec)
	return !isLost && !slices.ContainsFunc(before.Evaluation.Problems, func(p problem.Problem) bool {
		return p.Rule == rule.ChartVersion &&
			!slices.ContainsFunc(after.Evaluation.Problems, func(own problem.Problem) bool { return own.Cause == p.Cause })
	})
}

// unseenChanges says which parts of a change no render shows.
func unseenChanges(before, after *release.Spec) (problems []problem.Problem) {
	for _, u := range after.NewUnknowns(before) {
		p := problem.Problem{
			Rule: rule.NotChecked, Severity: lint.Info, At: u.At,
			Message: u.What + " has a new source, which is known only at deploy time, so that change went unchecked",
		}
		if u.What == release.APatch {
			p.Severity, p.Message = lint.Warning, "a patch of this release has changed; helmvet applies none, so that went unchecked"
		}
		problems = append(problems, p)
	}
	return problems
}

// uncompared says why a release that was checked could not be compared with what it was.
func (r *run) uncompared(before, after *inspect.Inspection) problem.Problem {
	spec := after.Evaluation.Spec
	p := problem.Problem{
		Rule: rule.NotChecked, At: spec.VersionPlace(), Message: "the upgrade of " + after.Report.Name + " went unchecked",
	}
	lack := slices.IndexFunc(before.Evaluation.Problems, func(p problem.Problem) bool {
		return p.Rule == rule.ChartVersion || before.Evaluation.Chart == nil && p.Cause != ""
	})
	isError := func(p problem.Problem) bool { return r.inspector.Severity(p) == lint.Error }
	switch at, isLost := lostLayer(before.Evaluation.Spec, spec); {
	case isLost:
		p.At, p.Message = at, "these values were in the repository before the change, and now are not, so "+p.Message
		p.Help = "unless something else provides them, the deploy fails or goes without them"
	case lack >= 0:
		why := before.Evaluation.Problems[lack]
		p.Message, p.Help, p.NeedsFetch = p.Message+" for want of the old chart: "+why.Message, why.Help, why.NeedsFetch
		if why.Rule == rule.ChartVersion || len(why.Related) > 0 {
			p.Help = "run once with --fetch, or map the old version to a copy of its own under charts: in .helmvet.yaml, as in NAME@VERSION"
		}
		if r.From != "" && !spec.IsPrinted {
			p.Rule = rule.ChartUnavailable
		} else if spec.Guessed && !spec.IsEnvironment {
			p.Severity = lint.Info
		}
	case !after.IsWhole() || after.Evaluation.Output.FailsBy(lint.Parsing):
		if p.Message += ", since it does not render"; slices.ContainsFunc(after.Report.Problems, isError) {
			p.Severity = lint.Info // The error says enough.
		}
	case r.From != "":
		p.Message, p.Help = p.Message+", since the old chart does not render with these values", "--since takes the old values as well"
	default:
		// A change that mends a release has to pass.
		p.Severity, p.Message = lint.Info, p.Message+", since it did not render before the change"
	}
	return p
}
