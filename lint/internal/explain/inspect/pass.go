package inspect

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/reading"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// A pass serves the rules for one release.
type pass struct {
	*Inspection
	focus []lint.Path

	unexplained []*blame.Verdict
	// claimed holds the overrides that later rules do not get to see.
	claimed    map[*lint.Override]bool
	comparison lint.Upgrade
	obstacles  []lint.Obstacle
}

func (s *Inspection) runRules(focus []lint.Path) {
	p := &pass{Inspection: s, focus: focus, claimed: map[*lint.Override]bool{}, comparison: s.upgrade()}
	if s.IsWhole() {
		p.obstacles = upgrade.Install(s.state())
	}
	for _, v := range s.Analysis.Verdicts {
		switch {
		case v.Untraced:
			s.add(s.untraced(v))
		case v.Missing != nil && s.blameIgnoredDocument(v):
		default:
			p.unexplained = append(p.unexplained, v)
			// Mere advice leaves the override to the other rules too.
			p.claimed[v.Culprit] = p.claimed[v.Culprit] || v.Code != lint.Discouraged
			for _, o := range v.Involved {
				// What exposes a fault of the chart is not wrong as well.
				p.claimed[o] = p.claimed[o] || v.Culprit == nil && v.Missing == nil
			}
		}
	}

	p.claimIgnored(s.Merged.Root)
	// A map may be empty only because the deploy tool has dropped its entries.
	for _, lost := range s.Evaluation.Spec.Lost {
		if o := values.Find(s.Merged.Root, lost.Key.Parent()); o != nil && len(o.Children) == 0 && !lost.IfDeclared {
			p.claimed[o] = true
		}
	}
	p.reportMistyped()
	p.reportUnknownNumbers()

	// A caller's rule may explain a failure, but hides no override from other rules. It sees no chart's defaults.
	culprits := p.claimed
	for _, r := range s.inspector.CallersRules {
		if p.claimed = maps.Clone(culprits); !s.Evaluation.Spec.IsDefaults {
			p.run(r)
		}
	}
	p.claimed = culprits
	p.run(s.inspector.Rules...)
}

// claimIgnored keeps the values that another tool reads from the rules. It
// reports whether an override holds nothing else.
func (p *pass) claimIgnored(o *lint.Override) bool {
	isIgnored := len(o.Children) > 0
	for _, child := range o.Children {
		isIgnored = p.claimIgnored(child) && isIgnored
	}
	if isIgnored = isIgnored || p.ignoresKey(o.Path); isIgnored {
		p.claimed[o] = true
	}
	return isIgnored
}

func (p *pass) run(rules ...lint.Rule) {
	loaded := p.Evaluation.Chart
	final := sync.OnceValue(func() map[string]any {
		final, _ := p.Analysis.Renderer.Final(p.Analysis.Base.Values()) // An error is among the verdicts.
		return final
	})
	view := &lint.Pass{
		Failures: p.failures, Overrides: func(yield func(*lint.Override) bool) { p.overrides(p.Merged.Root, yield) },
		Subcharts:      loaded.Subcharts,
		Default:        func(path lint.Path) (any, bool) { return path.In(loaded.Defaults) },
		Final:          func(path lint.Path) (any, bool) { return path.In(final()) },
		RepeatsDefault: p.repeatsDefault, Usage: p.Usage, Keys: loaded.Keys, Paths: loaded.Paths,
		Words: func(path lint.Path) []string { return loaded.Usage().Exact().Words(path) }, LacksFile: p.lacksFile,
		Closest: spelling.Closest, Slip: spelling.Slip, Readings: reading.Of,
		Prints: p.Analysis.Output.Prints, PassesOn: p.Analysis.Output.PassesOn,
		Try: p.Analysis.Effect, Idle: p.Analysis.Idle, Upgrade: p.comparison, Obstacles: p.obstacles,
	}
	for _, lost := range p.Evaluation.Spec.Lost {
		if _, isDeclared := lost.Key.In(p.Evaluation.Chart.Defaults); isDeclared || !lost.IfDeclared {
			view.Lost = append(view.Lost, lint.Lost{Key: lost.Key, Value: lost.Value, Why: lost.Why, Help: lost.Help})
		}
	}
	for _, r := range rules {
		if r.Run != nil && (p.focus == nil || r.Severity != lint.Info) {
			view.Report = func(d lint.Diagnostic) { p.report(r, d) }
			r.Run(view)
		}
	}
}

func (p *pass) failures(yield func(*lint.Failure) bool) {
	for _, v := range slices.Clone(p.unexplained) {
		if !yield(&v.Failure) {
			return
		}
	}
}

func (p *pass) overrides(parent *lint.Override, yield func(*lint.Override) bool) bool {
	for _, o := range parent.Children {
		if p.claimed[o] || !p.inFocus(o) {
			continue
		}
		if !yield(o) {
			return false
		}
		// The rule may have reported it just now.
		if !p.claimed[o] && !p.overrides(o, yield) {
			return false
		}
	}
	return true
}

func (p *pass) inFocus(o *lint.Override) bool {
	return p.focus == nil || slices.ContainsFunc(p.focus, func(path lint.Path) bool { return o.Path.Meets(path) })
}

func (p *pass) report(r lint.Rule, reported lint.Diagnostic) {
	name := rule.Named(r.Name)
	if name == rule.SameAsDefault {
		own := workspace.Join(p.Evaluation.Chart.Path, "values.yaml")
		if file := p.Merged.Place(reported.Override).File; file != nil && file.Path == own {
			return // A deploy may name the defaults themselves.
		}
	}
	d := Diagnostic{Diagnostic: reported, Problem: len(p.Report.Problems)}
	d.Severity = cmp.Or(d.Severity, r.Severity)
	if d.Update != nil {
		p.addUpdate(p.problemOf(name, d), d.Update.Culprits)
		return
	}
	if i := slices.IndexFunc(p.unexplained, func(v *blame.Verdict) bool { return &v.Failure == d.Failure }); i >= 0 {
		// The deploy fails whether or not the rule is off, so a later rule has to say so.
		d.Verdict, d.Override = p.unexplained[i], cmp.Or(d.Override, d.Failure.Culprit)
		if d.Failure.Deploys && d.Severity == lint.Error {
			d.Severity = lint.Warning
		}
		if !d.Failure.Deploys && p.inspector.Config.IsOff(r.Name, p.problemOf(name, d).Identity().File) {
			return
		}
		p.unexplained = slices.Delete(p.unexplained, i, i+1)
	}
	// Of a value that is unknown, only the key can be wrong.
	if d.Verdict == nil && d.Override != nil && d.Override.Unknown && !d.AtKey {
		return
	}
	if d.Verdict == nil || d.Verdict.Code != lint.Discouraged {
		p.claimed[d.Override] = true
	}
	p.Diagnostics = append(p.Diagnostics, d)
	p.add(p.problemOf(name, d))
}
