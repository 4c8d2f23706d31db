package inspect

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/text"
)

func (s *inspection) sayWhatWentUnchecked() {
	note := func(at text.Place, format string, arguments ...any) {
		s.Problems = append(s.Problems, problem.Problem{Rule: rule.NotChecked, Severity: lint.Info, At: at, Message: fmt.Sprintf(format, arguments...)})
	}
	if remote := s.analysis.Output.UnreachableSchemas; len(remote) > 0 {
		note(s.release.ChartPlace(), "the chart's schema refers to %s, which helmvet does not load, so that part of it went unchecked", remote[0])
	}
	if borrowed := s.renderer.Chart.Borrowed; len(borrowed) > 0 {
		s.Problems = append(s.Problems, problem.Problem{
			Rule: rule.ChartUnavailable, Severity: lint.Info, At: s.release.ChartPlace(),
			Message: "charts/ lacks " + strings.Join(borrowed, ", ") + "; helmvet found a copy, but Helm will not look for one",
			Help:    "see that `helm dependency build` runs before the deploy",
		})
	}
	for o := range s.merged.Root.All() {
		if o.Value == text.StandIn {
			note(s.merged.Place(o), "%s is known only at deploy time, so it went unchecked", o.Path)
			s.Problems[len(s.Problems)-1].Key = o.Path
		}
	}
}
