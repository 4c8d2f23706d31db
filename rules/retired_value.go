package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func retiredValue(p *lint.Pass) {
	if p.Upgrade == nil {
		return
	}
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
		case len(r.Successors) == 0:
			d.Message += fmt.Sprintf(", though it used to change %s", r.Object)
			d.Help = "no other key was found that does the same; see the chart's upgrade notes, or remove it"
		default:
			d.Message += "; " + succession(r)
			d.Help, d.Fixes = migration(r)
			if d.IfShared.IsDone = len(unsetSuccessors(r)) == 0; !d.IfShared.IsDone {
				d.IfShared.Addition = "add " + joinAnd(unsetSuccessors(r))
			}
		}
		p.Report(d)
	}
}

// retiredAround returns the retired overrides on, above or beneath one.
func retiredAround(p *lint.Pass, o *lint.Override) []lint.Retired {
	if p.Upgrade == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Upgrade.Retired), func(r lint.Retired) bool {
		return !r.Override.Path.Meets(o.Path)
	})
}

func unsetSuccessors(r lint.Retired) (names []string) {
	for _, successor := range r.Successors {
		if !successor.IsSet {
			names = append(names, successor.Path.String())
		}
	}
	return names
}

func succession(r lint.Retired) string {
	var names []string
	for _, successor := range r.Successors {
		names = append(names, successor.Path.String())
	}
	if len(names) == 1 {
		return names[0] + " has taken its place"
	}
	return joinAnd(names) + " have taken its place"
}

// migration says how to take a value to its successors.
func migration(r lint.Retired) (help string, fixes []lint.Suggestion) {
	first := r.Successors[0]
	moving := func(o *lint.Override, title string) []lint.Suggestion {
		return []lint.Suggestion{
			{Title: title + first.Path.String(), Changes: []lint.Change{{Override: o, MoveTo: first.Path}}},
		}
	}
	switch {
	case len(unsetSuccessors(r)) == 0:
		return "the new key is set already, so remove the old one", nil
	case len(r.Successors) > 1:
		return "give the value to each of them", nil
	case first.Need.IsScalar() && len(r.Override.Children) == 1:
		return fmt.Sprintf("it takes %s, not a list", first.Need), moving(r.Override.Children[0], "Move its one item to ")
	case first.Need != "":
		return fmt.Sprintf("move the value there, as %s", first.Need), nil
	}
	return "", moving(r.Override, "Move it to ")
}

func addSuccessors(d *lint.Diagnostic, retired []lint.Retired) {
	var clauses []string
	var move lint.Suggestion
	for _, r := range retired {
		if len(r.Successors) == 0 {
			continue
		}
		clauses = append(clauses, fmt.Sprintf("%s worked before, and %s", r.Override.Path, succession(r)))
		if _, fixes := migration(r); fixes != nil {
			move.Title, move.Changes = fixes[0].Title, append(move.Changes, fixes[0].Changes...)
		}
	}
	if len(move.Changes) > 1 {
		move.Title = "Move the values to their new keys"
	}
	if len(clauses) > 0 {
		d.Help, d.Fixes = strings.Join(clauses, "; "), nil
	}
	if len(move.Changes) > 0 {
		d.Fixes = []lint.Suggestion{move}
	}
}
