package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/chartstore"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/render"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
	"github.com/helmvet/helmvet/rules"
)

// ErrNothingToCheck is wrapped by the error for a folder that holds no release.
var ErrNothingToCheck = errors.New("nothing to check")

// Run checks releases. Whatever is wrong with the user's input is a finding;
// an error means that helmvet could not do the job.
func Run(ctx context.Context, options Options) (*Result, error) {
	r, err := newRun(ctx, options)
	if err != nil {
		return nil, err
	}
	outcome, err := r.check(r.inspector.Snapshot)
	if err != nil {
		return nil, err
	}
	if options.Fix == FixNothing {
		return outcome.result(), nil
	}
	return r.fix(outcome)
}

// A run holds what stays the same while fixes change the text.
type run struct {
	Options
	ctx       context.Context
	config    *config.Config
	ruleNames []string
	inspector *inspect.Inspector
	tasks     *tasks
	target    target
}

func newRun(ctx context.Context, options Options) (*run, error) {
	snapshot, err := newSnapshot(options)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, ctx: ctx, config: &config.Config{}, tasks: &tasks{progress: options.Progress, serial: options.Serial}}
	r.inspector = &inspect.Inspector{Rules: rules.All(), Snapshot: snapshot, Verdicts: &render.Verdicts{}, Budget: cmp.Or(options.Timeout, 30*time.Second) / 2}
	for _, rule := range r.inspector.Rules {
		r.ruleNames = append(r.ruleNames, rule.Name)
	}
	if _, err := semver.NewVersion(options.HelmVersion); err != nil && options.HelmVersion != "" {
		return nil, fmt.Errorf("%q is not a Helm version such as %s", options.HelmVersion, helm.Version)
	}
	if r.target, err = targetOf(snapshot, options); err != nil {
		return nil, err
	}
	if path := r.configPath(snapshot); path != "" {
		if r.config, err = config.Read(snapshot, path, r.ruleNames); err != nil {
			return nil, err
		}
	}
	charts := &charts{
		ctx: ctx, config: r.config, kept: options.Cache, snapshot: snapshot,
		store: &chartstore.Store{Fetch: options.Fetch, Downloading: r.tasks.download},
	}
	r.inspector.Load = charts.load
	return r, nil
}

func (r *run) configPath(snapshot *workspace.Snapshot) string {
	if r.Config != "" {
		return r.Config
	}
	return cmp.Or(config.Find(snapshot, r.target.folder(snapshot)), config.Find(snapshot, "."))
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
	return workspace.New(unsaved, slices.Concat(named, options.VarFiles, []string{cmp.Or(options.Config, ".")})...), nil
}
