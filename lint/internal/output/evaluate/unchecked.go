package evaluate

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// unchecked returns the notes on what a render leaves out.
func (e *Evaluation) unchecked() (notes []problem.Problem) {
	if remote := e.Output.UnreachableSchemas; len(remote) > 0 {
		notes = append(notes, problem.Problem{
			Rule: rule.NotChecked, Severity: lint.Info, At: e.Spec.ChartPlace(),
			Message: fmt.Sprintf("the chart's schema refers to %s, which helmvet does not load, so that part of it went unchecked", remote[0]),
		})
	}
	if patches := e.Spec.Patches; len(patches) > 0 {
		notes = append(notes, *problem.Skipped(patches[0].Place(), "helmvet applies no patch and no post-renderer to a chart's output, so this went unchecked"))
	}
	if helm.MinorOf(e.Spec.KubeVersion) > helm.MinorOf(helm.KubeVersion) {
		p := problem.Skipped(e.Spec.At, "Kubernetes %s is newer than helmvet knows, so objects were checked as for %s", e.Spec.KubeVersion, helm.KubeVersion)
		p.Cause = p.Message
		notes = append(notes, *p)
	}
	if borrowed := e.Chart.Borrowed; len(borrowed) > 0 && !e.Spec.BuildsDependencies {
		notes = append(notes, problem.Problem{
			Rule: rule.ChartUnavailable, Severity: lint.Info, At: e.Spec.ChartPlace(),
			Message: "charts/ lacks " + strings.Join(borrowed, ", ") + "; helmvet found a copy, but Helm will not look for one",
			Help:    "see that `helm dependency build` runs before the deploy",
		})
	}
	for o := range e.Merged.Root.All() {
		if o.Value != text.StandIn {
			continue
		}
		why := "is known only at deploy time"
		if text.IsEncrypted(o.Text) {
			why = "is encrypted"
		}
		notes = append(notes, problem.Problem{
			Rule: rule.NotChecked, Severity: lint.Info, Key: o.Path, At: e.Merged.Place(o),
			Message: fmt.Sprintf("%s %s, so it went unchecked", o.Path, why),
		})
	}
	return notes
}
