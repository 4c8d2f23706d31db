package check

import (
	"fmt"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/explain/fix"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// An onInspected is called in the task of a release. Before is nil for one that is new.
type onInspected func(found *fleet.Release, before, after *inspect.Inspection)

// report checks a release, compares it with what it was unless it is new, and
// proposes fixes for it. Keeping its output makes trying those quicker. Then may be nil.
func (r *run) report(found *fleet.Release, was earlier, keepOutput bool, then onInspected) *inspect.Report {
	var inspection *inspect.Inspection
	if err := r.tasks.Do(found.Task, func() {
		var before *inspect.Inspection
		before, inspection = r.inspect(found, was)
		inspection.Report.Problems = append(inspection.Report.Problems, r.unshown(inspection.Evaluation)...)
		if inspection.GuardProblems(); then != nil {
			then(found, before, inspection)
		}
	}); err != nil {
		return &inspect.Report{Name: found.Title(), Secrets: &secret.Set{}, Problems: []problem.Problem{{
			Rule: rule.LimitExceeded, At: found.At,
			Message: fmt.Sprintf("checking the release %s %v, so it went unchecked", found.Title(), err),
			Help:    "look for a template or a tpl value that loops or grows without end; --timeout and --max-memory raise the limits",
		}}}
	}
	for i, d := range inspection.Diagnostics {
		if !r.wantsFix(inspection.Report.Problems[d.Problem].Rule) {
			inspection.Diagnostics[i].Fixes = nil
		}
	}
	fix.Propose(inspection, r.tasks, found.Task)
	for i := range inspection.Report.Problems {
		inspection.Report.Problems[i].BlameSlip()
	}
	if !keepOutput {
		inspection.Report.Output = nil
	}
	return inspection.Report
}

func (r *run) inspect(found *fleet.Release, was earlier) (before, after *inspect.Inspection) {
	if was.Release == nil {
		after = r.inspector.Explain(r.request(found))
		after.Judge(nil)
		return nil, after
	}
	// What the old release does is this task's to answer for.
	old := *was.Release
	old.Task = found.Task
	var both sync.WaitGroup
	both.Go(func() { before = r.past.inspector.Explain(r.past.request(&old)) })
	after = r.inspector.Explain(r.request(found))
	both.Wait()

	after.Report.Secrets.Merge(was.Unit.Secrets)
	after.Report.OwnedBefore = before.Report.Owned
	was.isSame = was.isSame || found.IsDefaults // It is no deploy, so it has no upgrade.
	if !was.isSame && canCompare(before, after) && was.Foreign == found.Foreign {
		after.Judge(before)
	} else {
		after.Judge(nil)
	}
	report := after.Report
	isCompared := after.Comparison != nil && after.Comparison.IsFaithful()
	if r.Since != "" && len(report.Problems) > 0 {
		before.Judge(nil)
		r.tally(before.Report.Problems).MarkOld(report, !was.isSame && !isCompared)
	}
	switch {
	case !report.Checked || was.isSame:
	case isCompared:
		report.Problems = append(report.Problems, unseenChanges(was.Spec, found.Spec)...)
	default:
		report.Problems = append(report.Problems, r.uncompared(before, after))
	}
	return before, after
}

func (r *run) request(found *fleet.Release) inspect.Request {
	return inspect.Request{Spec: found.Spec, Secrets: found.Unit.Secrets, Progress: func() { r.tasks.Renew(found.Task) }}
}
