package rules

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
)

func missingValue(p *lint.Pass) {
	for f := range p.Failures {
		switch {
		case f.Missing != nil && (f.Refused || f.Stage == lint.Schema):
			message := fmt.Sprintf("%s is not set, and the chart requires it", f.Missing)
			if f.Stage != lint.Schema {
				message += ": " + reason(f)
			}
			p.Report(lint.Diagnostic{Failure: f, Message: message})
		case f.Missing != nil && hasText(p, f.Missing):
			p.Report(lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is not set, and the chart's default does not work: %s", f.Missing, reason(f))})
		case f.Missing != nil && f.Stage > lint.Rendering:
			p.Report(lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is not set, and without it %s", f.Missing, reason(f))})
		case f.Missing != nil:
			p.Report(lint.Diagnostic{Failure: f, Message: fmt.Sprintf("%s is not set and has no default, but a template needs it", f.Missing)})
		case f.Culprit == nil && f.Refused:
			p.Report(lint.Diagnostic{Failure: f, Message: "the chart refuses its own defaults: " + reason(f)})
		}
	}
}

func hasText(p *lint.Pass, path lint.Path) bool {
	usual, _ := p.Default(path)
	return lint.ShapeOf(usual) == lint.String && usual != ""
}
