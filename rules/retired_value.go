package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func retiredValue(p *lint.Pass) {
	for o := range p.Overrides {
		i := slices.IndexFunc(p.Upgrade.Retired, func(r lint.Retired) bool { return r.Override == o })
		if i < 0 {
			continue
		}
		r := p.Upgrade.Retired[i]
		d := lint.Diagnostic{
			Override: o, AtKey: true, Message: fmt.Sprintf("%s has no effect in %s", o.Path, p.Upgrade.Chart),
		}
		d.IfShared = &lint.Sharing{}
		switch {
		case r.Switch != nil:
			d.Message += fmt.Sprintf(", where %s is off by default", r.Switch)
			d.Help = fmt.Sprintf("set %s to true", r.Switch)
			d.IfShared.Addition = d.Help
			on := []lint.Change{{MoveTo: r.Switch, Value: true}}
			d.Fixes = []lint.Suggestion{{Title: "Write " + r.Switch.String() + "=true", Changes: on}}
		case r.Object == "":
			d.Message += ", and only repeated the old default"
			d.Fixes, d.IfShared.IsDone = []lint.Suggestion{removal(o, false)}, true
		case len(r.Successors) == 0:
			d.Message += fmt.Sprintf(", though it used to change %s", r.Object)
			d.Help = "no other key was found that does the same; see the chart's upgrade notes, or remove it"
		default:
			d.Message += "; " + succession(r)
			d.Help, d.Fixes = migration(r)
			if d.IfShared.IsDone = len(unsetSuccessors(r)) == 0; !d.IfShared.IsDone {
				d.IfShared.Addition = "add " + namesOf(unsetSuccessors(r))
			}
		}
		p.Report(d)
	}
}

// retiredAround returns the retired overrides on, above or beneath one.
func retiredAround(p *lint.Pass, o *lint.Override) []lint.Retired {
	return slices.DeleteFunc(slices.Clone(p.Upgrade.Retired), func(r lint.Retired) bool {
		return !r.Override.Path.Meets(o.Path)
	})
}

// unsetSuccessors returns those that do not have the value yet.
func unsetSuccessors(r lint.Retired) []lint.Successor {
	return slices.DeleteFunc(slices.Clone(r.Successors), func(s lint.Successor) bool { return s.IsSet && !s.Differs })
}

func namesOf(successors []lint.Successor) string {
	var names []string
	for _, successor := range successors {
		names = append(names, successor.Path.String())
	}
	return joinAnd(names)
}

func succession(r lint.Retired) string {
	if len(r.Successors) == 1 {
		return namesOf(r.Successors) + " has taken its place"
	}
	return namesOf(r.Successors) + " have taken its place"
}

func removal(o *lint.Override, safe bool) lint.Suggestion {
	return lint.Suggestion{Title: "Remove it", Safe: safe, Changes: []lint.Change{{Override: o, Removes: true}}}
}

// migration says how to take a value to its successors. The second fix leaves the old key for those who need it.
func migration(r lint.Retired) (help string, fixes []lint.Suggestion) {
	unset := unsetSuccessors(r)
	if len(unset) == 0 {
		return "the new key is set already, so remove the old one", []lint.Suggestion{removal(r.Override, false)}
	}
	var copies, switches []lint.Change
	for _, successor := range unset {
		copies = append(copies, lint.Change{
			Override: r.Override, MoveTo: successor.Path, Value: successor.Value, Keeps: true,
		})
		for _, on := range successor.Switches {
			if !slices.ContainsFunc(switches, func(c lint.Change) bool { return slices.Equal(c.MoveTo, on.Path) }) {
				switches = append(switches, lint.Change{MoveTo: on.Path, Value: on.Value})
				help = howToSwitch(successor.Switches) + " as well"
			}
		}
		if successor.Differs {
			help = fmt.Sprintf("%s is set already, to another value", successor.Path)
		}
	}
	moves := slices.Concat(copies, switches)
	moves[len(copies)-1].Keeps = false
	return help, []lint.Suggestion{
		{Title: "Move it to " + namesOf(unset), Changes: moves},
		{Title: "Copy it to " + namesOf(unset), Changes: append(copies, switches...)},
	}
}

func addSuccessors(d *lint.Diagnostic, retired []lint.Retired) {
	var clauses []string
	var move lint.Suggestion
	for _, r := range retired {
		if len(r.Successors) == 0 {
			continue
		}
		clauses = append(clauses, fmt.Sprintf("%s worked before, and %s", r.Override.Path, succession(r)))
		_, fixes := migration(r)
		move.Title, move.Changes = fixes[0].Title, append(move.Changes, fixes[0].Changes...)
	}
	if len(clauses) > 1 {
		move.Title = "Move the values to their new keys"
	}
	if len(clauses) > 0 {
		d.Help, d.Fixes = strings.Join(clauses, "; "), []lint.Suggestion{move}
	}
}
