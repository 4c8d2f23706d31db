package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/scan"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/explain/inspect"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/catalog"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/render"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/rules"
)

// ErrNothingToCheck is wrapped by the error for a folder that holds no release.
var ErrNothingToCheck = errors.New("nothing to check")

// Run checks releases. Whatever is wrong with the user's input is a finding;
// an error means that helmvet could not do the job.
func (s *Session) Run(ctx context.Context, options Options) (*Result, error) {
	r, err := s.newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	first, err := r.check(r.snapshot)
	if err != nil {
		return nil, err
	}
	if options.Fix == FixNothing {
		return r.showInTemplates(first, r.resultOf(first)), nil
	}
	return r.fix(first)
}

// resultOf returns the result of a check with the findings that the user asked for.
func (r *run) resultOf(o *outcome) *Result {
	// What hides the findings of a rule must not pass for their absence.
	hidesOthers := []rule.Name{rule.ChartUnavailable, rule.UnreadableFile, rule.LimitExceeded}
	o.Problems = slices.DeleteFunc(o.Problems, func(p *problem.Problem) bool {
		return r.Only != nil && !slices.Contains(r.Only, p.Rule.String()) &&
			(p.Severity != lint.Error || !p.Rule.IsSyntax() && !slices.Contains(hidesOthers, p.Rule))
	})
	return o.result()
}

// A run holds what stays the same while fixes change the text.
type run struct {
	Options
	// snapshot is the text before any fix.
	snapshot  *workspace.Snapshot
	search    *fleet.Search
	config    *config.Config
	charts    *charts
	inspector *inspect.Inspector
	tasks     *task.Runner
	// catalog is that of the latest snapshot.
	catalog *catalog.Catalog
	// past is nil unless the releases are compared with what they were.
	past *past
}

func (s *Session) newRun(ctx context.Context, options Options) (*run, error) {
	s.setUp.Do(func() { s.charts.Size, s.outputs.Size = keptCharts, keptOutputs })
	helm.MuteLog()
	kube.WarmUp()
	if _, err := semver.NewVersion(options.HelmVersion); err != nil && options.HelmVersion != "" {
		return nil, fmt.Errorf("%q is not a Helm version such as %s", options.HelmVersion, helm.Version)
	}
	r := &run{Options: options, tasks: &task.Runner{
		Context: ctx, Serial: options.Serial, Abandon: options.Abandon, Progress: options.Progress,
	}}
	var err error
	if r.snapshot, err = newSnapshot(options); err != nil {
		return nil, err
	}
	if r.search, err = searchOf(r.snapshot, options); err != nil {
		return nil, err
	}
	if r.search.RuleNames, err = namesOf(slices.Concat(rules.All(), options.Rules)); err != nil {
		return nil, err
	}
	for _, name := range options.Only {
		if !slices.Contains(r.search.RuleNames, name) {
			return nil, fmt.Errorf("there is no rule %q; 'helmvet rules' lists them", name)
		}
	}
	if r.config, err = r.readConfig(); err != nil {
		return nil, err
	}
	r.search.Config, r.search.Tasks = r.config, r.tasks

	r.charts = s.newCharts(r)
	r.inspector = r.newInspector(&s.outputs)
	r.search.Evaluator = r.inspector.Evaluator
	return r, r.lookBack()
}

func (r *run) newInspector(outputs *evaluate.Outputs) *inspect.Inspector {
	return &inspect.Inspector{
		Evaluator: &evaluate.Evaluator{
			Load: r.charts.load, Snapshot: r.snapshot, Readings: &render.Readings{}, Outputs: outputs,
		},
		Rules: rules.All(), CallersRules: r.Rules, Config: r.config,
	}
}

var ruleName = regexp.MustCompile(`^[\w-]+$`)

// namesOf returns the names of rules, each of which a comment and a
// configuration have to be able to tell from the others.
func namesOf(all []lint.Rule) (names []string, err error) {
	for _, r := range all {
		switch {
		case !ruleName.MatchString(r.Name):
			return nil, fmt.Errorf("the rule name %q is not made of letters, digits and dashes", r.Name)
		case slices.Contains(names, r.Name):
			return nil, fmt.Errorf("two rules are named %s", r.Name)
		case r.Severity.Rank() < 0:
			return nil, fmt.Errorf("the rule %s has no severity", r.Name)
		}
		names = append(names, r.Name)
	}
	return names, nil
}

// readConfig returns the configuration that the user has named, or else the one that
// holds for all the search may find. That does not depend on which files are named.
func (r *run) readConfig() (*config.Config, error) {
	if r.Config != "" {
		return config.Read(r.snapshot, r.Config, r.search.RuleNames, &config.Config{})
	}
	dir := r.search.Folder(r.snapshot)
	if r.search.CommandLine == nil {
		dir = scan.Root(r.snapshot, dir, ".")
	}
	found, err := config.Around(r.snapshot, dir, r.search.RuleNames)
	if err == nil && found.Path == "" && !workspace.Within(".", dir) {
		return config.Around(r.snapshot, ".", r.search.RuleNames)
	}
	return found, err
}

func newSnapshot(options Options) (*workspace.Snapshot, error) {
	commandLine := helmcli.JoinArguments(options.Arguments)
	unsaved := []*text.File{commandLine}
	stored := map[string][]byte{workspace.Stdin: options.Stdin}
	maps.Copy(stored, options.Unsaved)
	for path, content := range stored {
		file, err := text.Decode(path, content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		unsaved = append(unsaved, file)
	}
	named := helmcli.OwnLine(workspace.New(unsaved[:1])).Paths()
	return workspace.New(unsaved,
		slices.Concat(named, options.VarFiles, []string{cmp.Or(options.Config, "."), cmp.Or(options.From, ".")})...), nil
}
