package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/upgrade"
)

// reportRetired reports the overrides that the new chart has no use for, before
// a rule that knows less about them can.
func (p *pass) reportRetired() {
	for _, r := range p.Retired {
		if p.isClaimed(r.Override) {
			continue
		}
		d := p.retiredDiagnostic(r)
		p.report(lint.Rule{Name: rule.RetiredValue.String(), Severity: lint.Warning}, d)
		p.Report.Problems[len(p.Report.Problems)-1].Addition = additionFor(r)
	}
	// A key that is gone with all that it held has been spoken of enough.
	for _, r := range p.Retired {
		for o := r.Override.Parent; len(o.Path) > 0 && p.Comparison.IsUnread(o.Path); o = o.Parent {
			p.claimed[o] = true
		}
	}
}

func (p *pass) isClaimed(o *lint.Override) bool {
	return o != nil && (p.claimed[o] || p.isClaimed(o.Parent))
}

func (s *Inspection) retiredDiagnostic(r upgrade.Retired) lint.Diagnostic {
	o := r.Override
	d := lint.Diagnostic{Override: o, AtKey: true, Message: fmt.Sprintf("%s has no effect in %s", o.Path, s.newChart())}
	switch {
	case r.Switch != nil:
		d.Message += fmt.Sprintf(", where %s is off by default", r.Switch)
		d.Help = fmt.Sprintf("set %s to true", r.Switch)
	case len(r.Successors) == 0:
		d.Message += fmt.Sprintf(", though it used to change %s", r.Object)
		d.Help = "no other key was found that does the same; see the chart's upgrade notes, or remove it"
	default:
		d.Message += "; " + succession(r)
		d.Help, d.Fixes = adviceOn(r)
	}
	return d
}

// additionFor returns what gives a retired value its effect again, and takes nothing away.
func additionFor(r upgrade.Retired) string {
	if r.Switch != nil {
		return fmt.Sprintf("set %s to true", r.Switch)
	}
	var missing []string
	for _, successor := range r.Successors {
		if !successor.IsSet {
			missing = append(missing, successor.Path.String())
		}
	}
	if missing == nil {
		return ""
	}
	return "add " + joinAnd(missing)
}

func succession(r upgrade.Retired) string {
	var names []string
	for _, successor := range r.Successors {
		names = append(names, successor.Path.String())
	}
	if len(names) == 1 {
		return names[0] + " has taken its place"
	}
	return joinAnd(names) + " have taken its place"
}

func joinAnd(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func adviceOn(r upgrade.Retired) (help string, fixes []lint.Suggestion) {
	switch first := r.Successors[0]; {
	case !slices.ContainsFunc(r.Successors, func(successor upgrade.Successor) bool { return !successor.IsSet }):
		return "the new key is set already, so remove the old one", nil
	case len(r.Successors) > 1:
		return "give the value to each of them", nil
	case first.Need.IsScalar() && len(r.Override.Children) == 1:
		title := "Move its one item to " + first.Path.String()
		return fmt.Sprintf("it takes %s, not a list", first.Need), []lint.Suggestion{{Title: title, Changes: []lint.Change{{Override: r.Override.Children[0], MoveTo: first.Path}}}}
	case first.Need != "":
		return fmt.Sprintf("move the value there, as %s", first.Need), nil
	default:
		return "", []lint.Suggestion{{Title: "Move it to " + first.Path.String(), Changes: []lint.Change{{Override: r.Override, MoveTo: first.Path}}}}
	}
}

// addSuccessors tells where a key has gone that the new chart refuses.
func (s *Inspection) addSuccessors() {
	for i := range s.Diagnostics {
		d := &s.Diagnostics[i]
		var clauses []string
		var move lint.Suggestion
		for _, r := range s.Retired {
			if d.Verdict == nil || d.Override == nil || len(r.Successors) == 0 || !r.Override.Path.Within(d.Override.Path) && !d.Override.Path.Within(r.Override.Path) {
				continue
			}
			clauses = append(clauses, fmt.Sprintf("%s worked before, and %s", r.Override.Path, succession(r)))
			if _, fixes := adviceOn(r); fixes != nil {
				move.Title, move.Changes = fixes[0].Title, append(move.Changes, fixes[0].Changes...)
			}
		}
		if len(move.Changes) > 1 {
			move.Title = "Move the values to their new keys"
		}
		if len(clauses) > 0 {
			s.Report.Problems[d.Problem].Help, d.Fixes = strings.Join(clauses, "; "), nil
		}
		if len(move.Changes) > 0 {
			d.Fixes = []lint.Suggestion{move}
		}
	}
}
