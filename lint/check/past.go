package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/collect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
)

// A past is what the releases were before the change that From or Since names.
type past struct {
	*run
	*fleet.Fleet
}

// newRunWithPast also finds the releases as they were, if an option asks for that.
func (s *Session) newRunWithPast(ctx context.Context, options Options) (*run, error) {
	r, err := s.newRun(ctx, options)
	if err != nil || r.From+r.Since == "" {
		return r, err
	}
	old := &run{
		Options: r.Options, snapshot: r.snapshot, config: r.config, charts: r.charts, inspector: r.inspector, tasks: r.tasks,
	}
	old.search = &fleet.Search{
		CommandLine: r.search.CommandLine, Paths: r.search.Paths, RuleNames: r.search.RuleNames,
		HelmVersion: r.HelmVersion, Vars: r.Vars, VarFiles: r.VarFiles, Tasks: r.tasks, TaskPrefix: "earlier ",
	}
	switch {
	case r.From != "" && r.Since != "":
		return nil, errors.New("give only one of --from and --since")
	case r.From != "":
		old.search.CommandLine, err = r.onOldChart()
	default:
		err = old.goBack(r)
	}
	if err != nil {
		return nil, err
	}
	old.search.Config, old.search.Evaluator = old.config, old.inspector.Evaluator
	r.past = &past{old, old.search.Discover(old.snapshot)}
	return r, nil
}

// onOldChart returns the release of the command line with the chart of From.
func (r *run) onOldChart() (source.Unit, error) {
	unit := r.search.CommandLine
	if unit == nil {
		return nil, errors.New("--from is for one chart, as in helmvet lint ./chart --from ./old; for a repository use --since")
	}
	old := unit(r.snapshot).Releases[0].Chart
	switch {
	case r.snapshot.Exists(r.From):
		old = release.Chart{Path: workspace.Clean(r.From), At: old.At}
	case strings.Contains(r.From, "://"):
		old = source.ChartNamed(r.snapshot, text.Computed(r.From, old.At), "", ".")
	case old.Path != "" || strings.Contains(r.From, "/") || path.Ext(r.From) == ".tgz":
		return nil, fmt.Errorf("--from %s: no such file or folder; a version will do only for a chart in a repository", r.From)
	default:
		old.Version = r.From
	}
	return func(snapshot *workspace.Snapshot) source.Found {
		found := unit(snapshot)
		found.Releases[0].Chart, found.Releases[0].HasLaterValues = old, true
		return found
	}, nil
}

// goBack has a run read the commit that Since leads to, where another reads the disk.
func (r *run) goBack(present *run) (err error) {
	if r.snapshot, err = present.search.Earlier(present.snapshot, r.Since); err != nil {
		return fmt.Errorf("--since %s: %w", r.Since, err)
	}
	if r.config, err = r.readConfig(); err != nil {
		r.config = &config.Config{} // The change may be what mends it.
	}
	r.charts = &charts{run: r, store: present.charts.store, session: &Session{isBrief: true}, present: present.charts}
	r.inspector = r.newInspector(present.inspector.Outputs)
	r.inspector.Readings = present.inspector.Readings
	return nil
}

// pair notes what each release was. Under Since, it drops from the selection those that are still the same.
func (r *run) pair(o *outcome) {
	r.past.inspector.Catalog = r.inspector.Catalog
	o.was = r.past.Pair(o.Fleet)
	if r.Since == "" {
		return
	}
	selected := o.Selection.Releases
	isSame := make([]bool, len(selected))
	r.tasks.Each(len(selected), func(i int) { isSame[i] = r.isUnchanged(selected[i], o.was[selected[i]]) })
	o.Selection.Releases = nil
	for i, found := range selected {
		if !isSame[i] {
			o.Selection.Releases = append(o.Selection.Releases, found)
		}
	}
	o.unchanged = len(selected) - len(o.Selection.Releases)

	var earlier []problem.Problem
	for _, u := range r.past.Units {
		earlier = append(earlier, u.Problems...)
	}
	known := collect.NewTally(r.inspector, earlier)
	for _, p := range o.Problems {
		p.IsOld = known.Take(*p)
	}
}

func (r *run) isUnchanged(found, was *fleet.Release) bool {
	if was == nil || found.Digest() != was.Digest() || found.Guessed != was.Guessed || len(found.Lost) != len(was.Lost) {
		return false
	}
	known := collect.NewTally(r.inspector, was.Problems)
	if slices.ContainsFunc(found.Problems, func(p problem.Problem) bool { return !known.Take(p) }) {
		return false
	}
	local := cmp.Or(found.Chart.Path, r.config.LocalCopy(found.Chart))
	if local != cmp.Or(was.Chart.Path, r.past.config.LocalCopy(was.Chart)) {
		return false
	}
	return local == "" || !r.past.charts.hasChanged(local, found.Chart.ValuesFiles)
}

// canCompare reports whether the chart that a release had is at hand. A local copy may be of another version.
func canCompare(before, after *inspect.Inspection) bool {
	return !slices.ContainsFunc(before.Evaluation.Problems, func(p problem.Problem) bool {
		return p.Rule == rule.ChartVersion &&
			!slices.ContainsFunc(after.Evaluation.Problems, func(own problem.Problem) bool { return own.Cause == p.Cause })
	})
}

// uncompared says why a release that was checked could not be compared with what it was.
func (r *run) uncompared(before, after *inspect.Inspection) problem.Problem {
	spec := after.Evaluation.Spec
	p := problem.Problem{
		Rule: rule.NotChecked, At: spec.VersionPlace(), Message: "the upgrade of " + after.Report.Name + " went unchecked",
	}
	lack := slices.IndexFunc(before.Evaluation.Problems, func(p problem.Problem) bool {
		return p.Rule == rule.ChartVersion || before.Evaluation.Chart == nil && p.Cause != ""
	})
	switch {
	case lack >= 0:
		why := before.Evaluation.Problems[lack]
		p.Message, p.Help, p.NeedsFetch = p.Message+" for want of the old chart: "+why.Message, why.Help, why.NeedsFetch
		if why.Rule == rule.ChartVersion || len(why.Related) > 0 {
			p.Help = "run once with --fetch, or map the old version to a copy of its own under charts: in .helmvet.yaml, as in NAME@VERSION"
		}
	case !after.IsWhole() || after.Evaluation.Output.FailsBy(lint.Parsing):
		p.Severity, p.Message = lint.Info, p.Message+", since it does not render"
	case r.From != "":
		p.Message, p.Help = p.Message+", since the old chart does not render with these values", "--since takes the old values as well"
	default:
		p.Message += ", since it did not render before the change"
	}
	switch {
	case p.Severity != "":
	case r.From != "" && !spec.IsPrinted && lack >= 0:
		p.Rule = rule.ChartUnavailable
	case r.Since != "" && lack < 0, spec.Guessed && !spec.IsEnvironment:
		p.Severity = lint.Info // A change that mends a release has to pass.
	}
	return p
}
