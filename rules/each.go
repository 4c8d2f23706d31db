package rules

import "github.com/helmvet/helmvet/lint"

// eachOverride makes a rule of some checks, which return no message if they have nothing against an override.
// The first that has is reported. A default that is merely repeated is the chart's business.
func eachOverride(checks ...func(*lint.Pass, *lint.Override) lint.Diagnostic) func(*lint.Pass) {
	return func(p *lint.Pass) {
		for o := range p.Overrides {
			if p.RepeatsDefault(o) {
				continue
			}
			for _, check := range checks {
				if d := check(p, o); d.Message != "" {
					d.Override = o
					p.Report(d)
					break
				}
			}
		}
	}
}

// eachFailure makes a rule of an explanation, which returns no message for a failure that it leaves to later rules.
func eachFailure(explain func(*lint.Pass, *lint.Failure) lint.Diagnostic) func(*lint.Pass) {
	return func(p *lint.Pass) {
		for f := range p.Failures {
			if d := explain(p, f); d.Message != "" {
				d.Failure = f
				p.Report(d)
			}
		}
	}
}

// An explanation is about a failure and its culprit.
type explanation func(*lint.Pass, *lint.Failure, *lint.Override) lint.Diagnostic

// eachCulprit is eachFailure for the failures that have a culprit.
func eachCulprit(explain explanation) func(*lint.Pass) {
	return eachFailure(func(p *lint.Pass, f *lint.Failure) (d lint.Diagnostic) {
		if f.Culprit == nil {
			return d
		}
		return explain(p, f, f.Culprit)
	})
}
