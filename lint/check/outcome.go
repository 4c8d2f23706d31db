package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/internal/rule"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/present"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// An outcome is one look at the workspace, as it is or after some fixes.
type outcome struct {
	snapshot  *workspace.Snapshot
	inventory *inventory
	reports   map[*member]*inspect.Report
	mistakes  []*mistake
	secrets   *secret.Set
}

// A mistake is a problem, and the releases that have it.
type mistake struct {
	problem.Problem
	releases []*member
	// group is set for a problem of a whole group.
	group *group
}

func (r *run) check(snapshot *workspace.Snapshot) (*outcome, error) {
	o := &outcome{snapshot: snapshot, inventory: r.discover(snapshot), reports: map[*member]*inspect.Report{}, secrets: &secret.Set{}}
	wanted := r.selection(o.inventory)
	selected := slices.DeleteFunc(slices.Clone(o.inventory.releases), func(found *member) bool { return !wanted.selects(found) })
	reports := make([]*inspect.Report, len(selected))
	r.tasks.count(0, len(selected))
	r.tasks.each(r.ctx, len(selected), func(i int) {
		reports[i] = r.inspect(selected[i], selected[i].Spec, func(edits []text.Edit) *release.Spec { return r.reload(snapshot, selected[i], edits) })
		r.tasks.count(1, 0)
	})
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}

	byIdentity := map[string]*mistake{}
	add := func(p problem.Problem, from *member, whole *group) {
		p.Severity = r.inspector.Severity(p)
		m := byIdentity[identity(p)]
		if m == nil {
			m = &mistake{Problem: p, group: whole}
			byIdentity[identity(p)], o.mistakes = m, append(o.mistakes, m)
		} else if gravity(p.Severity) > gravity(m.Severity) {
			m.Problem = p
		}
		if from != nil && !slices.Contains(m.releases, from) {
			m.releases = append(m.releases, from)
		}
	}
	for i, found := range selected {
		o.reports[found] = reports[i]
		o.secrets.Merge(reports[i].Secrets)
		for _, p := range reports[i].Problems {
			add(p, found, nil)
		}
	}
	for _, g := range o.inventory.groups {
		for _, p := range g.Problems {
			if p.At.File == nil || wanted.holds(p.At.File.Path) || slices.ContainsFunc(g.Files, wanted.holds) {
				add(p, nil, g)
			}
		}
		o.secrets.Merge(g.secrets)
	}
	if len(selected) == 0 && len(o.mistakes) == 0 && len(wanted.folders) > 0 {
		return nil, fmt.Errorf("%w: there is no chart and no release in %s", ErrNothingToCheck, strings.Join(wanted.folders, ", "))
	}

	o.mistakes = slices.DeleteFunc(o.mistakes, o.isReadElsewhere)
	r.applyIgnores(o, wanted)
	r.applySeverities(o)
	r.confirmFixes(o)
	return o, r.ctx.Err()
}

// inspect checks a version of a release, as a task.
func (r *run) inspect(found *member, version *release.Spec, reload inspect.Reload) (report *inspect.Report) {
	name := version.Title()
	task := found.task()
	if why, abandoned := r.Abandon[task]; abandoned {
		return &inspect.Report{Name: name, Secrets: &secret.Set{}, Problems: []problem.Problem{{
			Rule: rule.LimitExceeded, At: version.At,
			Message: fmt.Sprintf("checking the release %s %s, so it went unchecked", name, why),
			Help:    "look for a template or a tpl value that loops or grows without end; --timeout and --max-memory raise the limits",
		}}}
	}
	r.tasks.do(task, "checking "+name, func() { report = r.inspector.Inspect(version, found.group.secrets, reload) })
	return report
}

// identity is equal for the same mistake in two releases.
func identity(p problem.Problem) string {
	var file string
	if p.At.File != nil {
		file = p.At.File.Path
	}
	if len(p.Key) == 0 {
		return fmt.Sprintln(p.Rule, file, p.At.Start, p.Message)
	}
	return fmt.Sprintln(p.Rule, file, p.At.Start, p.Key)
}

func gravity(severity lint.Severity) int {
	return slices.Index([]lint.Severity{lint.Info, lint.Warning, lint.Error}, severity)
}

// isReadElsewhere reports whether a key is unknown to one chart, but stands in
// a file that is shared with another chart that may read it.
func (o *outcome) isReadElsewhere(m *mistake) bool {
	if m.Rule != rule.UnknownKey || m.At.File == nil {
		return false
	}
	ofItsCharts := func(other *member) bool {
		return slices.ContainsFunc(m.releases, func(own *member) bool { return own.Chart.String() == other.Chart.String() })
	}
	return slices.ContainsFunc(o.inventory.releases, func(other *member) bool {
		return !ofItsCharts(other) && slices.Contains(other.reads, m.At.File.Path) && inspect.KeyAt(other.Spec, m.At.File.Path, m.At.Start) != nil
	})
}

// applySeverities applies the rules section of the configuration. What a rule
// reports as a mere info below its usual severity stays an info.
func (r *run) applySeverities(o *outcome) {
	for _, m := range o.mistakes {
		usual := r.inspector.Severity(problem.Problem{Rule: m.Rule})
		if severity, set := r.config.Rules[m.Rule.String()]; set && (severity == config.Off || m.Severity != lint.Info || usual == lint.Info) {
			m.Severity = severity
		}
	}
	o.mistakes = slices.DeleteFunc(o.mistakes, func(m *mistake) bool { return m.Severity == config.Off })
}

func (o *outcome) presenter() present.Presenter {
	return present.Presenter{Secrets: o.secrets, Line: helmcli.OwnLine(o.snapshot)}
}

func (o *outcome) result() *Result {
	result := &Result{Unread: len(o.reports) == 0 && len(o.mistakes) == 0}
	for _, report := range o.reports {
		if report.Checked {
			result.Checked++
		} else {
			result.Unchecked++
		}
	}
	presenter := o.presenter()
	for _, m := range o.mistakes {
		var names []string
		for _, found := range m.releases {
			names = append(names, presenter.Text(o.reports[found].Name))
		}
		slices.Sort(names)
		result.Findings = append(result.Findings, presenter.Finding(m.Problem, slices.Compact(names)))
	}
	slices.SortStableFunc(result.Findings, func(a, b lint.Finding) int {
		return cmp.Or(
			strings.Compare(a.Location.File, b.Location.File), a.Location.Argument-b.Location.Argument,
			a.Location.Line-b.Location.Line, a.Location.Column-b.Location.Column,
			gravity(b.Severity)-gravity(a.Severity), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Key, b.Key),
		)
	})
	return result
}
