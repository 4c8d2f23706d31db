package check

import (
	"slices"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/fleet"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/values"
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
		switch {
		case known == nil:
			known = &p
			byIdentity[p.Identity()], o.problems = known, append(o.problems, known)
		case gravity(p.Severity) > gravity(known.Severity):
			p.Releases = known.Releases
			*known = p
		}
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
			known.Releases, owners[known] = append(known.Releases, o.Shown(found, report.Name)), append(owners[known], found)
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

	merges := map[*fleet.Release]*values.Merged{}
	o.problems = slices.DeleteFunc(o.problems, func(p *problem.Problem) bool { return o.isReadElsewhere(p, owners[p], merges) })
	r.applyIgnores(o)
	r.applySeverities(o)
}

func gravity(severity lint.Severity) int {
	return slices.Index([]lint.Severity{lint.Info, lint.Warning, lint.Error}, severity)
}

// isReadElsewhere reports whether a key is unknown to the charts of its owners,
// but stands in a file that is shared with another chart that may read it.
func (o *outcome) isReadElsewhere(p *problem.Problem, owners []*fleet.Release, merges map[*fleet.Release]*values.Merged) bool {
	if p.Rule != rule.UnknownKey || p.At.File == nil {
		return false
	}
	charts := map[string]bool{}
	for _, owner := range owners {
		charts[owner.Chart.String()] = true
	}
	return slices.ContainsFunc(o.Releases, func(other *fleet.Release) bool {
		if charts[other.Chart.String()] || !slices.Contains(other.Reads, p.At.File.Path) {
			return false
		}
		if merges[other] == nil {
			merges[other] = values.Merge(other.Layers)
		}
		return merges[other].KeyAt(p.At.File.Path, p.At.Start) != nil
	})
}

// applySeverities applies the rules section of the configuration. What a rule
// reports as a mere info below its usual severity stays an info.
func (r *run) applySeverities(o *outcome) {
	for _, p := range o.problems {
		severity, isSet := r.config.Rules[p.Rule.String()]
		isLowered := p.Severity == lint.Info && r.inspector.Severity(problem.Problem{Rule: p.Rule}) != lint.Info
		if isSet && p.Rule.CanBeSilenced() && (severity == config.Off || !isLowered) {
			p.Severity = severity
		}
	}
	o.problems = slices.DeleteFunc(o.problems, func(p *problem.Problem) bool { return p.Severity == config.Off })
}
