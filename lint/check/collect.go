package check

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// collect merges the problems of the reports and of the units, and applies the
// user's comments and configuration to them.
func (r *run) collect(o *outcome) {
	ofUnits := o.problems
	o.problems = nil
	byIdentity := map[problem.Identity]*problem.Problem{}
	add := func(p problem.Problem) *problem.Problem {
		p.Severity = r.inspector.Severity(p)
		known := byIdentity[p.Identity()]
		isOld := p.IsOld && (known == nil || known.IsOld)
		switch {
		case known == nil:
			known = &p
			byIdentity[p.Identity()], o.problems = known, append(o.problems, known)
		case gravity(p.Severity) > gravity(known.Severity):
			p.Releases = known.Releases
			*known = p
		}
		known.IsOld = isOld
		return known
	}
	owners := map[*problem.Problem][]*fleet.Release{}
	for _, found := range o.selection.Releases {
		report := o.reports[found]
		if report == nil {
			continue
		}
		for _, p := range report.Problems {
			p.Foreign = found.Foreign
			known := add(p)
			known.Releases, owners[known] = append(known.Releases, o.Shown(found, release.InEnvironment(report.Name, found.Environment))), append(owners[known], found)
		}
	}
	for _, p := range ofUnits {
		add(*p)
	}
	for _, p := range o.problems {
		slices.Sort(p.Releases)
		p.Releases = slices.Compact(p.Releases)
		if p.Rule.IsSyntax() && p.Rule != rule.SetSyntax {
			o.secrets.AddUnparsed(p.At.Span)
		}
	}

	keys := keyPlaces{}
	o.problems = slices.DeleteFunc(o.problems, func(p *problem.Problem) bool { return o.isReadElsewhere(p, owners[p], keys) })
	for _, p := range o.problems {
		o.keepForOthers(p, owners[p], keys)
	}
	r.applyIgnores(o)
	r.applySeverities(o)
	if r.Since != "" && r.past != nil {
		r.dropOld(o)
	}
}

func gravity(severity lint.Severity) int {
	return slices.Index([]lint.Severity{lint.Info, lint.Warning, lint.Error}, severity)
}

// applySeverities applies the rules sections of the configuration. What a rule
// reports as a mere info below its usual severity stays an info.
func (r *run) applySeverities(o *outcome) {
	for _, p := range o.problems {
		severity, isSet := r.config.Severity(p.Rule.String(), p.Identity().File)
		isLowered := p.Severity == lint.Info && r.inspector.Severity(problem.Problem{Rule: p.Rule}) != lint.Info
		if isSet && p.Rule.CanBeSilenced() && (severity == config.Off || !isLowered) {
			p.Severity = severity
		}
	}
	o.problems = slices.DeleteFunc(o.problems, func(p *problem.Problem) bool { return p.Severity == config.Off })
}
