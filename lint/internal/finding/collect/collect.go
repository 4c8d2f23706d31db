// Package collect makes one list of the problems of many releases. It merges
// those that are the same, and applies the user's comments and configuration.
package collect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// An Outcome is the check of one snapshot: the files as they are, or after some fixes.
type Outcome struct {
	*fleet.Fleet
	Inspector *inspect.Inspector
	RuleNames []string

	Selection *fleet.Selection
	Reports   map[*fleet.Release]*inspect.Report
	// Problems holds those of the units at first. After Collect it holds each mistake once, however many releases have it.
	Problems []*problem.Problem
	Secrets  *secret.Set
	// Earlier is the fleet before the change that the run is about, or nil.
	Earlier *fleet.Fleet
}

// Collect adds the problems of the reports, and drops those that are silenced.
func (o *Outcome) Collect() {
	ofUnits := o.Problems
	o.Problems = nil
	byIdentity := map[problem.Identity]*problem.Problem{}
	add := func(p problem.Problem) *problem.Problem {
		p.Severity = o.Inspector.Severity(p)
		known := byIdentity[p.Identity()]
		isOld := p.IsOld && (known == nil || known.IsOld)
		switch {
		case known == nil:
			known = &p
			byIdentity[p.Identity()], o.Problems = known, append(o.Problems, known)
		case p.Severity.Rank() > known.Severity.Rank():
			p.Releases = known.Releases
			*known = p
		}
		known.IsOld = isOld
		return known
	}
	owners := map[*problem.Problem][]*fleet.Release{}
	for _, found := range o.Selection.Releases {
		report := o.Reports[found]
		if report == nil {
			continue
		}
		for _, p := range report.Problems {
			p.Foreign = found.Foreign
			known := add(p)
			if !found.IsDefaults {
				known.Releases = append(known.Releases, o.NameOf(found, report.Name))
			}
			owners[known] = append(owners[known], found)
		}
	}
	for _, p := range ofUnits {
		add(*p)
	}
	for _, p := range o.Problems {
		slices.Sort(p.Releases)
		p.Releases = slices.Compact(p.Releases)
		if p.Rule.IsSyntax() && p.Rule != rule.SetSyntax && p.At.File != nil {
			o.Secrets.AddRandom(p.At.WholeLines())
		}
	}

	keys := keyPlaces{}
	o.Problems = slices.DeleteFunc(o.Problems, func(p *problem.Problem) bool {
		return o.isReadElsewhere(p, owners[p], keys)
	})
	for _, p := range o.Problems {
		o.keepForOthers(p, owners[p], keys)
		o.excuseIfParked(p, owners[p], keys)
	}
	o.applyIgnores()
	for _, p := range o.Problems {
		p.Severity = configured(o.Inspector, *p)
	}
	o.Problems = slices.DeleteFunc(o.Problems, func(p *problem.Problem) bool { return p.Severity == config.Off })
}

// configured returns the severity that the configuration gives a problem. What a
// rule reports as a mere info below its usual severity stays an info.
func configured(inspector *inspect.Inspector, p problem.Problem) lint.Severity {
	own := inspector.Severity(p)
	severity, isSet := inspector.Config.Severity(p.Rule.String(), p.Identity().File)
	isLowered := own == lint.Info && inspector.Severity(problem.Problem{Rule: p.Rule}) != lint.Info
	if isSet && p.Rule.CanBeSilenced() && (severity == config.Off || !isLowered) {
		return severity
	}
	return own
}
