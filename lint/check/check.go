package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/chartstore"
	"github.com/helmvet/helmvet/lint/internal/config"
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
	outcome, err := r.check(r.inspector.FS)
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
	fs, err := newWorkspace(options)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, ctx: ctx, config: &config.Config{}, tasks: &tasks{progress: options.Progress, serial: options.Serial}}
	r.inspector = &inspect.Inspector{Rules: rules.All(), FS: fs, Verdicts: &render.Verdicts{}, Budget: cmp.Or(options.Timeout, 30*time.Second) / 2}
	for _, rule := range r.inspector.Rules {
		r.ruleNames = append(r.ruleNames, rule.Name)
	}
	if _, err := semver.NewVersion(options.HelmVersion); err != nil && options.HelmVersion != "" {
		return nil, fmt.Errorf("%q is not a Helm version such as %s", options.HelmVersion, render.HelmVersion)
	}
	if r.target, err = targetOf(fs, options); err != nil {
		return nil, err
	}
	if path := r.configPath(); path != "" {
		if r.config, err = config.Read(fs, path, r.ruleNames); err != nil {
			return nil, err
		}
	}
	charts := &charts{
		ctx: ctx, config: r.config, kept: options.Cache, unsaved: fs.Overlay(),
		store: &chartstore.Store{Fetch: options.Fetch, Downloading: r.tasks.download},
	}
	r.inspector.Load = charts.load
	return r, nil
}

func (r *run) configPath() string {
	if r.Config != "" {
		return r.Config
	}
	return cmp.Or(config.Find(r.target.folder()), config.Find("."))
}

func newWorkspace(options Options) (*workspace.FS, error) {
	overlay := map[string]*text.File{workspace.CommandLine: helmcli.JoinArguments(options.Arguments)}
	add := func(path string, stored []byte) (err error) {
		if overlay[path], err = text.Decode(path, stored); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
	err := add(workspace.Stdin, options.Stdin)
	for path, stored := range options.Unsaved {
		err = errors.Join(err, add(workspace.Clean(path), stored))
	}
	return workspace.New(overlay), err
}
