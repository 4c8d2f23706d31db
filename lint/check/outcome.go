package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/fix"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/collect"
	"github.com/helmvet/helmvet/lint/internal/finding/present"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/output/catalog"
	"github.com/helmvet/helmvet/lint/internal/output/neighbours"
	"github.com/helmvet/helmvet/lint/internal/source/bare"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// An outcome is one that also knows what a [Result] tells beside its findings.
type outcome struct {
	collect.Outcome
	unreadValues []string

	// was holds what each release was before the change, if the run is about one.
	was map[*fleet.Release]earlier
	// removed are the earlier releases that the user asks about, and that are gone.
	removed []*fleet.Release
	// unchanged and old are those of the [Result].
	unchanged, old int
}

// discover finds the releases of a snapshot, and those that the user asked about.
func (r *run) discover(snapshot *workspace.Snapshot) (*outcome, error) {
	found := r.search.Discover(snapshot)
	o := &outcome{Outcome: collect.Outcome{
		Fleet: found, Inspector: r.inspector, RuleNames: r.search.RuleNames,
		Selection: found.Select(), Reports: map[*fleet.Release]*inspect.Report{}, Secrets: &secret.Set{},
	}}
	r.useCatalogOf(found)
	if r.past != nil && r.past.deleted != nil {
		o.Selection = found.Select(r.past.deleted...)
	}
	// Under Since, most of the selection drops out again.
	selected := setOf(o.Selection.Releases)
	found.Tie(func(one *fleet.Release) bool { return selected[one] && r.Since == "" })
	for _, u := range o.Units {
		o.Secrets.Merge(u.Secrets)
		for _, p := range u.Problems {
			if p.Foreign = u.Foreign; o.Selection.Concerns(u, p) {
				o.Problems = append(o.Problems, &p)
			}
		}
	}
	r.noteUnread(o)
	if err := r.tasks.Context.Err(); err != nil {
		return nil, err
	}
	folders := o.Selection.Folders
	isEmpty := len(folders) > 0 && len(o.Selection.Releases)+len(o.Problems) == 0
	if isEmpty && (r.past == nil || len(r.past.fleet().Select().Releases) == 0) {
		return nil, fmt.Errorf("%w: there is no chart and no release in %s", ErrNothingToCheck, strings.Join(folders, ", "))
	}
	return o, r.checkForgottenFlag(found)
}

// noteUnread finds the files among the user's paths that seem to hold values, and that no release reads.
func (r *run) noteUnread(o *outcome) {
	for _, name := range r.search.Paths {
		mayBeValues := bare.LooksLikeValues(o.Snapshot, name)
		if !mayBeValues && !r.Strict || o.Reads(name) {
			continue
		}
		if !mayBeValues && !bare.SuitsSomeChart(r.search.Repository(o.Snapshot), name) {
			continue
		}
		o.unreadValues = append(o.unreadValues, name)
		if file, err := o.Snapshot.Read(name); err == nil && r.Strict {
			o.Problems = append(o.Problems, &problem.Problem{
				Rule: rule.NotChecked, At: text.Place{Span: file.Line(1)},
				Message: "no release reads these values, so they went unchecked",
				Help:    "name their chart in a comment, as in # helmvet:chart PATH, or list the file under exclude: in .helmvet.yaml",
			})
		}
	}
}

func (r *run) useCatalogOf(found *fleet.Fleet) {
	r.catalog = catalog.New(r.inspector.Evaluator, r.config.CRDs, found.Whole)
	r.inspector.Catalog, r.inspector.Neighbours = r.catalog.Find, neighbours.New(r.inspector.Evaluator, found, r.config)
}

func (r *run) check(snapshot *workspace.Snapshot) (*outcome, error) {
	r.search.IsEnough = r.isEnough
	o, err := r.discover(snapshot)
	if err != nil {
		return nil, err
	}
	r.widen(o)
	return o, r.checkSelected(o)
}

func (r *run) checkSelected(o *outcome) error {
	if err := r.inspectSelected(o, nil); err != nil {
		return err
	}
	r.inspectRemoved(o)
	r.checkOwnership(o)
	o.collect()
	verifier := fix.Verifier{
		Fleet: o.Fleet, Inspector: r.inspector, Tasks: r.tasks, Reports: o.Reports,
		Report: func(other *fleet.Release) *inspect.Report { return r.report(other, earlier{}, false, nil) },
	}
	verifier.Verify(o.Problems)
	return r.tasks.Context.Err()
}

// inspectSelected finds the problems, with their fixes untried. Then may be nil.
func (r *run) inspectSelected(o *outcome, then onInspected) error {
	// The releases of a chart go together, since its parsed templates are kept only for a moment.
	selected := slices.SortedStableFunc(slices.Values(o.Selection.Releases), func(a, b *fleet.Release) int {
		return cmp.Or(cmp.Compare(a.Chart.Path, b.Chart.Path), cmp.Compare(a.Chart.Name, b.Chart.Name))
	})
	r.tie(o)
	reports := make([]*inspect.Report, len(selected))
	isDefaults := func(found *fleet.Release) bool { return found.IsDefaults }
	r.tasks.Count(0, len(slices.DeleteFunc(slices.Clone(selected), isDefaults)))
	r.tasks.Each(len(selected), func(i int) {
		reports[i] = r.report(selected[i], o.was[selected[i]], len(selected) <= keptOutputs, then)
		if !selected[i].IsDefaults {
			r.tasks.Count(1, 0)
		}
	})
	if err := r.tasks.Context.Err(); err != nil {
		return err
	}
	if r.past != nil && r.past.snapshot.Err() != nil {
		return fmt.Errorf("--since %s: %w", r.Since, r.past.snapshot.Err())
	}
	for i, report := range reports {
		for j, p := range report.Problems {
			report.Problems[j].Doubt(selected[i].Doubt, r.inspector.Severity(p))
		}
		o.Reports[selected[i]] = report
		o.Secrets.Merge(report.Secrets)
	}
	return nil
}

// tie gives the selected releases their places, and those that they were.
func (r *run) tie(o *outcome) {
	wanted := setOf(slices.Concat(o.Selection.Releases, o.removed))
	for _, found := range o.Selection.Releases {
		wanted[o.was[found].Release] = true
	}
	isWanted := func(found *fleet.Release) bool { return wanted[found] }
	if o.Tie(isWanted); o.was != nil {
		r.past.fleet().Tie(isWanted)
	}
}

func (o *outcome) collect() {
	// Whether a mistake is one, and whether its fix is safe, hangs on all that read its text.
	var faulty []problem.Problem
	for _, report := range o.Reports {
		faulty = append(faulty, slices.DeleteFunc(slices.Clone(report.Problems), func(p problem.Problem) bool {
			return p.At.File == nil || o.Inspector.Severity(p) == lint.Info
		})...)
	}
	o.Tie(func(found *fleet.Release) bool {
		return slices.ContainsFunc(faulty, func(p problem.Problem) bool {
			return found.MayBeGiven(p.At.Span) || len(p.Fixes) > 0 && found.MayTakeValuesFrom(p.At.File.Path)
		})
	})
	if o.Collect(); o.Earlier != nil {
		o.old = o.DropOld()
	}
}

func (o *outcome) presenter() present.Presenter {
	return present.Presenter{Secrets: o.Secrets, Snapshot: o.Snapshot}
}

// findingsWithoutFixes is for a command that does not try them.
func (o *outcome) findingsWithoutFixes() []lint.Finding {
	for _, p := range o.Problems {
		p.Fixes = nil
	}
	return o.result().Findings
}

func (o *outcome) result() *Result {
	result := &Result{
		Unread: len(o.Reports)+len(o.Problems)+len(o.removed)+o.unchanged+o.old == 0, UnreadValues: o.unreadValues,
		Unchanged: o.unchanged, Removed: len(o.removed), Old: o.old, UncheckedBy: map[string]int{},
	}
	for found, report := range o.Reports {
		switch {
		case found.IsDefaults:
		case report.Checked && !report.IsStopped:
			result.Checked++
		default:
			result.Unchecked++
			result.UncheckedBy[o.reasonOf(found)]++
		}
		for _, kind := range report.Undefined {
			result.KindsWithoutCRD = append(result.KindsWithoutCRD, o.presenter().Text(o.Shown(found, kind.String())))
		}
	}
	for _, u := range o.Unread {
		if slices.ContainsFunc(u.Reads, o.Selection.Holds) {
			result.UnreadFiles++
		}
	}
	result.KindsWithoutCRD = slices.Compact(slices.Sorted(slices.Values(result.KindsWithoutCRD)))
	for _, p := range collect.Fold(o.Problems) {
		result.Findings = append(result.Findings, o.presenter().Finding(p))
	}
	slices.SortStableFunc(result.Findings, func(a, b lint.Finding) int {
		return cmp.Or(
			strings.Compare(a.Location.File, b.Location.File), a.Location.Argument-b.Location.Argument,
			a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column,
			b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Key, b.Key),
		)
	})
	return result
}

// reasonOf says why a release went unchecked, in words that many can share. The reason comes last among its problems.
func (o *outcome) reasonOf(found *fleet.Release) string {
	problems := slices.Concat([]problem.Problem{{Rule: rule.NotChecked}}, found.Unit.Problems, o.Reports[found].Problems)
	switch p := problems[len(problems)-1]; {
	case o.Reports[found].IsStopped:
		return "Helm stops on a guessed release for want of values"
	case p.NeedsFetch:
		return "the chart has not been fetched"
	case p.Rule == rule.NotChecked && p.Cause == "" && p.Message != "" && found.Foreign == "":
		return o.presenter().Finding(problem.Problem{Message: p.Message, At: p.At}).Message
	default:
		return p.Rule.String()
	}
}
