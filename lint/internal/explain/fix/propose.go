// Package fix is the one verifier of fixes.
//
// A rule's suggestion is first rehearsed on the values of the release that has
// the mistake, which also shows whether it is safe (propose.go, safe.go), and
// then spelt as edits. Then the edits of many fixes at a time are applied, all
// that reads the edited files is read again, and each release that changes is
// inspected again (verify.go, trial.go).
package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/explain/blame"
	"github.com/helmvet/helmvet/lint/internal/explain/experiment"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/explain/reading"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// Propose gives the problems of an inspection the fixes that their rules
// suggest, as far as those work on the release's values. Each problem's are
// tried in a task of their own, named after that of the release.
func Propose(s *inspect.Inspection, tasks *task.Runner, release task.Task) {
	for i, d := range s.Diagnostics {
		if len(d.Fixes) == 0 || d.Override == nil || d.Override.Unknown && !d.AtKey || s.Analysis.OverBudget() {
			continue
		}
		p := &s.Report.Problems[d.Problem]
		t := task.Task{Name: fmt.Sprintf("%s fix %d", release.Name, i), Label: release.Label}
		if err := tasks.Do(t, func() { propose(s, d, p, tasks) }); err != nil {
			p.Related = append(p.Related, problem.Related{Message: "no fix is offered, since trying one " + err.Error()})
		}
	}
}

func propose(s *inspect.Inspection, d inspect.Diagnostic, p *problem.Problem, tasks *task.Runner) {
	d.Fixes = alsoWithoutDashes(d.Fixes)
	rehearsals := make([]*experiment.Rehearsal, len(d.Fixes))
	var verdicts []*blame.Verdict
	if d.Verdict != nil {
		verdicts = append(verdicts, d.Verdict)
	}
	tasks.Each(len(d.Fixes), func(i int) { rehearsals[i] = s.Analysis.RehearseFor(verdicts, d.Fixes[i].Changes) })
	s.Report.Renders += len(d.Fixes)
	for i, suggestion := range d.Fixes {
		changes, rehearsal := suggestion.Changes, rehearsals[i]
		if rehearsal == nil || slices.ContainsFunc(changes, func(c lint.Change) bool {
			return garbles(s, rehearsal, c) || isIdle(s, rehearsal, c)
		}) {
			continue
		}
		fix := problem.Fix{Title: suggestion.Title, Changes: changes, Suggested: true}
		var spelt bool
		if fix.Edits, spelt = s.Merged.Spell(changes); !spelt {
			// The right fix is known, so a lesser one will not do.
			if len(p.Fixes) == 0 {
				p.Help = cmp.Or(p.Help, fix.Advice())
			}
			return
		}
		fix.Safe = suggestion.Safe && isSafe(s.Analysis.Lab, rehearsal, changes)
		p.Fixes = append(p.Fixes, fix)
	}
}

// alsoWithoutDashes follows each suggestion of --flags by one for a template that adds the dashes itself.
func alsoWithoutDashes(suggestions []lint.Suggestion) (all []lint.Suggestion) {
	for _, s := range suggestions {
		all = append(all, s)
		change := s.Changes[0]
		if bare := reading.WithoutDashes(change.Value); len(s.Changes) == 1 && !helm.Equal(bare, change.Value) {
			change.Value = bare
			all = append(all, lint.Suggestion{Title: s.Title + ", without the dashes that the chart adds", Changes: []lint.Change{change}})
		}
	}
	return all
}

// garbles reports whether a change renders, but with its own punctuation in the
// output: the quotes of '"1.10"', or ----debug where a template adds the dashes.
func garbles(s *inspect.Inspection, rehearsal *experiment.Rehearsal, change lint.Change) bool {
	shows := func(output *render.Result) bool {
		if quoted, _ := change.Value.(string); addsQuotes(change) {
			return output.Holds(quoted)
		}
		return !lint.ShapeOf(change.Value).IsScalar() && reading.LeavesSyntax(output, change.Value)
	}
	return shows(rehearsal.After) && !shows(s.Analysis.Output)
}

// addsQuotes reports whether a change wraps a value in quotes for a template to print.
func addsQuotes(change lint.Change) bool {
	quoted, _ := change.Value.(string)
	inner, err := strconv.Unquote(quoted)
	o := change.Override
	return err == nil && o != nil && (inner == fmt.Sprint(o.Value) || inner == o.Text)
}

// isIdle reports whether a change moves a value to where nothing uses it either.
func isIdle(s *inspect.Inspection, rehearsal *experiment.Rehearsal, change lint.Change) bool {
	isUnread := change.MoveTo != nil && !s.Usage(change.MoveTo).Read
	return isUnread && len(s.Analysis.Compare(s.Analysis.Output, rehearsal.After)) == 0
}
