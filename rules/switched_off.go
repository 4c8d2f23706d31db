package rules

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// switchedOff takes two witnesses: the conditions around the lines that read a value, and a render with another.
func switchedOff(p *lint.Pass) {
	var suspects []*lint.Override
	for o := range p.Overrides {
		isWithinSuspect := len(suspects) > 0 && o.Path.Within(suspects[len(suspects)-1].Path)
		isEdit := len(o.Children) == 0 && p.Upgrade.IsEdited(o.Path) && p.Usage(o.Path).Read
		if !isWithinSuspect && (p.Usage(o.Path).Needs != nil || isEdit) {
			suspects = append(suspects, o)
		}
	}
	for _, o := range p.Idle(suspects) {
		switches := p.Usage(o.Path).Needs
		for len(o.Children) == 1 && isKnown(p, o.Children[0].Path) {
			o = o.Children[0]
		}
		d := lint.Diagnostic{Override: o, AtKey: true, Message: o.Path.String() + " has no effect" + while(p, switches)}
		isEdited := func(s lint.Switch) bool { return p.Upgrade.IsEdited(s.Path) }
		switch {
		case !asksForSomething(p, o), slices.ContainsFunc(switches, func(s lint.Switch) bool { return s.Path == nil }):
		case p.Upgrade.IsEdited(o.Path) && !slices.ContainsFunc(switches, isEdited):
			d.Severity, d.AtKey = lint.Warning, false
			d.Message = "this change edits " + o.Path.String() + ", which has no effect" + while(p, switches)
		case isForgotten(p, o, switches):
			d.Severity, d.Help = lint.Warning, howToSwitch(switches)
			for _, s := range switches {
				d.Unless = append(d.Unless, s.Path)
			}
			// The chart may prefer a map beside the value, as resources.server beside resources.limits.
			first := switches[0].Path
			if value, _ := p.Final(first); lint.ShapeOf(value) == lint.Map && !isBlank(value) &&
				slices.Equal(first.Parent(), o.Path.Parent()) && mayUse(p, first.Key(o.Path.Last().Key)) {
				d.Help = fmt.Sprintf("the chart reads %s instead", first.Key(o.Path.Last().Key))
			}
		}
		p.Report(d)
	}
}

func overruledEdits(p *lint.Pass) {
	for o := range p.Overrides {
		if edit := p.Upgrade.Overruled(o); edit != nil {
			p.Report(lint.Diagnostic{
				Override: edit, AtKey: true, Severity: lint.Warning, Rival: o,
				Message: fmt.Sprintf("this change edits %s, which has no effect, since a later layer sets it again", o.Path),
			})
		}
	}
}

// asksForSomething reports whether an override holds more than defaults, and values that turn things off.
func asksForSomething(p *lint.Pass, o *lint.Override) bool {
	return !isGlobal(p, o) && slices.ContainsFunc(leaves(o), func(leaf *lint.Override) bool {
		return leaf.Shape().IsScalar() && leaf.Value != false && leaf.Value != "" && !p.RepeatsDefault(leaf)
	})
}

// isForgotten reports whether the user mentions none of some switches that would help, not even with a slip.
func isForgotten(p *lint.Pass, o *lint.Override, switches []lint.Switch) bool {
	top := o
	for top.Parent != nil {
		top = top.Parent
	}
	var on []lint.Change
	for _, s := range switches {
		around, _ := s.Path.Parent().In(top.Value)
		entries, _ := around.(map[string]any)
		for key := range entries {
			isStray := !isKnown(p, s.Path.Parent().Key(key))
			if key == s.Path.Last().Key || isStray && p.Closest(key, []string{s.Path.Last().Key}) != "" {
				return false
			}
		}
		on = append(on, lint.Change{MoveTo: s.Path, Value: s.Value})
	}
	if slices.ContainsFunc(switches, func(s lint.Switch) bool { return s.Value == nil }) {
		return true // There is no one value to try.
	}
	// If the switches need more values beside them, nothing renders. Then a boolean may be there only to be refused.
	isOnlyRefused := o.Shape() == lint.Boolean && !p.Try(on...).Renders
	return len(on) > 0 && !isOnlyRefused && p.Idle([]*lint.Override{o}, on...) == nil
}

func while(p *lint.Pass, switches []lint.Switch) string {
	var clauses []string
	for _, s := range switches {
		switch value, _ := p.Final(s.Path); {
		case s.Path == nil:
			clauses = append(clauses, fmt.Sprintf("the cluster is not known to have %s, which --api-versions would say", s.Value))
		case lint.ShapeOf(s.Value) == lint.Boolean:
			clauses = append(clauses, fmt.Sprintf("%s is %t", s.Path, s.Value != true))
		case s.Value != nil:
			clauses = append(clauses, fmt.Sprintf("%s is not %s", s.Path, s.Value))
		case isBlank(value):
			clauses = append(clauses, s.Path.String()+" is empty")
		default:
			clauses = append(clauses, s.Path.String()+" is set as it is")
		}
	}
	if clauses == nil {
		return ""
	}
	return " while " + joinAnd(clauses)
}

func howToSwitch(switches []lint.Switch) string {
	var steps []string
	for _, s := range switches {
		if s.Value == nil {
			steps = append(steps, "change "+s.Path.String())
		} else {
			steps = append(steps, fmt.Sprintf("set %s to %v", s.Path, s.Value))
		}
	}
	return joinAnd(steps)
}
