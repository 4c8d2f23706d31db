package check

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/chartstore"
	"github.com/helmvet/helmvet/lint/internal/evaluate"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/once"
	"github.com/helmvet/helmvet/lint/internal/release"
	"github.com/helmvet/helmvet/lint/internal/task"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// charts finds and loads each chart of a run once.
type charts struct {
	*run
	store   *chartstore.Store
	session *Session
	loaded  once.Map[string, *chart.Chart, error]
}

func (c *charts) load(wanted release.Chart, by helm.Generation) (*chart.Chart, error) {
	var err error
	if wanted.Path, err = c.find(wanted); err != nil {
		return nil, err
	}
	name := fmt.Sprint(wanted.Path, wanted.ValuesFiles, wanted.WithoutDefaults, by, wanted.Build)
	return c.loaded.Get(name, func() (*chart.Chart, error) {
		if !c.snapshot.Exists(wanted.Path) {
			return nil, fmt.Errorf("%s does not exist", wanted.Path)
		}
		loader := chart.Loader{Snapshot: c.snapshot, Find: c.find, Nearby: c.search.Dependency}
		load := func() (*chart.Chart, error) { return loader.Load(wanted, by) }
		if c.session.isBrief {
			return load()
		}
		return c.session.charts.Get(chartKey{name, loader.Stamp(wanted.Path)}, load)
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
		return "", fmt.Errorf("the chart %s is known only at deploy time, so %w", wanted, evaluate.ErrUnreachable)
	case wanted.Git:
		return "", fmt.Errorf("the chart %s is in another repository, so %w", wanted, evaluate.ErrUnreachable)
	}
	return c.store.Find(c.tasks.Context, wanted)
}

// downloading reports the start of a download, and returns what reports its end.
func (c *charts) downloading(wanted release.Chart) (end func()) {
	return c.tasks.Start(task.Task{Name: "download " + wanted.Name + " " + wanted.Version, Label: "downloading " + wanted.Name, Download: true})
}
