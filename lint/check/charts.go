package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/chartstore"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/once"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// charts finds and loads each chart of a run once.
type charts struct {
	ctx      context.Context
	config   *config.Config
	store    *chartstore.Store
	snapshot *workspace.Snapshot
	kept     *Cache
	loaded   once.Map[string, *chart.Chart, error]
}

func (c *charts) load(wanted release.Chart) (*chart.Chart, error) {
	var err error
	if wanted.Path, err = c.find(wanted); err != nil {
		return nil, err
	}
	key := fmt.Sprint(wanted.Path, wanted.ValuesFiles, wanted.WithoutDefaults)
	return c.loaded.Get(key, func() (*chart.Chart, error) {
		if !c.snapshot.Exists(wanted.Path) {
			return nil, fmt.Errorf("%s does not exist", wanted.Path)
		}
		load := func() (*chart.Chart, error) { return chart.Loader{Snapshot: c.snapshot, Find: c.find}.Load(wanted) }
		if c.kept == nil {
			return load()
		}
		return c.kept.get(key, stamp(c.snapshot, wanted.Path), load)
	})
}

// find returns the path of a chart on this machine.
func (c *charts) find(wanted release.Chart) (string, error) {
	if wanted.Path != "" {
		return wanted.Path, nil
	}
	switch local := c.config.LocalCopy(wanted); {
	case local != "":
		return local, nil
	case strings.Contains(wanted.String(), text.StandIn):
		return "", fmt.Errorf("the chart %s is known only at deploy time, so %w", wanted, inspect.ErrUnreachable)
	case wanted.Git:
		return "", fmt.Errorf("the chart %s is in another repository, so %w", wanted, inspect.ErrUnreachable)
	}
	return c.store.Find(c.ctx, wanted)
}
