package collect

import (
	"cmp"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// isReadElsewhere reports whether a key is unknown to the charts of its owners,
// but also goes to another chart that may read it, or is of use to the parent
// or the tool that passes it on.
func (o *Outcome) isReadElsewhere(p *problem.Problem, owners []*fleet.Release, keys keyPlaces) bool {
	if p.Rule != rule.UnknownKey || p.At.File == nil {
		return false
	}
	for _, owner := range owners {
		if owner.IsToolsOwn != nil && owner.IsToolsOwn(p.Key, p.At.Span) {
			return true
		}
		for member := range owner.Lineage() {
			if member != owner && member.Printed.OwnKeys[p.At.Span] {
				return true
			}
		}
	}
	return o.otherReader(p, owners, keys) != nil
}

// keepForOthers takes back the advice to move or remove a retired value that another
// chart may still read, as in an upgrade that has reached staging and not prod.
func (o *Outcome) keepForOthers(p *problem.Problem, owners []*fleet.Release, keys keyPlaces) {
	if p.IfShared == nil || p.At.File == nil {
		return
	}
	if other := o.otherReader(p, owners, keys); other != nil {
		p.Fixes = slices.DeleteFunc(slices.Clone(p.Fixes), func(fix problem.Fix) bool { return !fix.OnlyAdds() })
		p.Help = "keep it for " + o.NameOf(other, other.Title())
		if p.IfShared.IsDone {
			p.Severity = lint.Info
		} else if p.IfShared.Addition != "" {
			p.Help += ", and " + p.IfShared.Addition
		}
	}
}

// excuseIfParked makes an info of a value with no effect that is of use elsewhere, or whose switch is set elsewhere.
func (o *Outcome) excuseIfParked(p *problem.Problem, owners []*fleet.Release, keys keyPlaces) {
	if p.Rule != rule.SwitchedOff || p.Severity == lint.Info || p.At.File == nil {
		return
	}
	usesIt := func(other *fleet.Release) bool {
		return !slices.Contains(owners, other) && keys.isGiven(other, p.At.Span)
	}
	setsSwitch := func(other *fleet.Release) bool {
		// Beside a command line, a file that merely suits the chart says too little.
		isFarGuess := o.IsOfCommandLine() && other.Guessed && !workspace.Within(cmp.Or(other.Files...), other.Chart.Path)
		if other.IsDefaults || isFarGuess || !other.SharesChart(owners[0]) {
			return false
		}
		given := values.Merge(other.Layers).Root
		return slices.ContainsFunc(p.Unless, func(path lint.Path) bool { return values.Find(given, path) != nil })
	}
	switch {
	case p.Unless == nil && !slices.ContainsFunc(o.Releases, usesIt):
	case p.Unless == nil, o.otherReader(p, owners, keys) != nil, slices.ContainsFunc(o.Whole().Releases, setsSwitch):
		p.Severity, p.Help = lint.Info, ""
	}
}

// otherReader returns a release with another chart that is given the key of a problem, or nil.
func (o *Outcome) otherReader(p *problem.Problem, owners []*fleet.Release, keys keyPlaces) *fleet.Release {
	charts := map[string]bool{}
	for _, owner := range owners {
		for member := range owner.Lineage() {
			charts[member.Chart.String()] = true
		}
	}
	for _, other := range o.Releases {
		if !charts[other.Chart.String()] && keys.isGiven(other, p.At.Span) {
			return other
		}
	}
	return nil
}

// keyPlaces remembers where the keys of releases are written.
type keyPlaces map[*fleet.Release]map[text.Span]bool

// isGiven reports whether a release is given the key that is written at a place.
func (k keyPlaces) isGiven(r *fleet.Release, at text.Span) bool {
	return r.MayBeGiven(at) && k.of(r)[at]
}

func (k keyPlaces) of(r *fleet.Release) map[text.Span]bool {
	if k[r] == nil {
		k[r] = map[text.Span]bool{}
		merged := values.Merge(r.Layers)
		for last := range merged.Root.All() {
			for o := last; o != nil; o = o.Earlier {
				k[r][merged.KeyPlace(o).Span] = true
			}
		}
	}
	return k[r]
}
