package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/task"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source/config"
)

// charts finds and loads each chart of a run once.
type charts struct {
	*run
	store   *chartstore.Store
	session *Session
	loaded  once.Map[string, *chart.Chart, error]

	// present is set for the charts of an earlier commit. It loads those that have not changed.
	present *charts
	changed once.Map[string, bool, error]
}

func (s *Session) newCharts(r *run) *charts {
	store := &chartstore.Store{Downloading: func(wanted release.Chart, received int64) func() {
		name, _, _ := strings.Cut(wanted.Name, "?") // The query of an archive's address may be a token.
		return r.tasks.Start(task.Task{
			Name: "download " + name + " " + wanted.Version, Download: true,
			Label: fmt.Sprintf("downloading %s (%.1f MB so far)", name, float64(received)/1e6),
		})
	}}
	if r.Fetch {
		store.Fetcher = s.fetcher(r.tasks.Context)
	}
	return &charts{run: r, session: s, store: store}
}

func (c *charts) load(wanted release.Chart, by helm.Generation) (*chart.Chart, error) {
	if wanted.Path != "" {
		return c.loadLocal(wanted, nil, by)
	}
	namedIn := cmp.Or(wanted.At.File, &text.File{}).Path
	local, doubts, err := c.loader(namedIn).Locate(wanted, func() string {
		return c.search.Dependency(c.snapshot, namedIn, helm.Dependency{Name: wanted.Name, Version: wanted.Version})
	})
	if wanted.Path = local; err != nil {
		return nil, err
	}
	return c.loadLocal(wanted, doubts, by)
}

func (c *charts) loadLocal(wanted release.Chart, doubts []problem.Problem, by helm.Generation) (*chart.Chart, error) {
	if c.present != nil && !c.hasChanged(wanted.Path, wanted.ValuesFiles) {
		return c.present.loadLocal(wanted, doubts, by)
	}
	name := fmt.Sprint(wanted.Path, wanted.ValuesFiles, wanted.WithoutDefaults, by, wanted.Build, doubts)
	return c.loaded.Get(name, func() (*chart.Chart, error) {
		if !c.snapshot.Exists(wanted.Path) {
			return nil, fmt.Errorf("%s does not exist", wanted.Path)
		}
		loader := c.loader(wanted.Path)
		load := func() (*chart.Chart, error) {
			loaded, err := loader.Load(wanted, by)
			if err == nil {
				loaded.Doubts = append(loaded.Doubts, doubts...)
			}
			return loaded, err
		}
		if c.session.isBrief {
			return load()
		}
		return c.session.charts.Get(chartKey{name, loader.Stamp(wanted.Path), c.store.Stamp()}, load)
	})
}

// loader returns one with the settings that hold for a file.
func (c *charts) loader(file string) chart.Loader {
	find := func(wanted release.Chart) (chartstore.Found, error) { return c.find(wanted, c.config.For(file)) }
	return chart.Loader{Snapshot: c.snapshot, Find: find, Nearby: c.search.Dependency, Built: c.built}
}

// hasChanged reports whether a chart, or a folder that it takes a dependency from, is not as it was.
func (c *charts) hasChanged(chartPath string, valuesFiles []string) bool {
	changed, _ := c.changed.Get(fmt.Sprint(chartPath, valuesFiles), func() (bool, error) {
		folders := slices.Concat(c.loader("").Folders(chartPath), c.present.loader("").Folders(chartPath))
		return slices.ContainsFunc(slices.Compact(slices.Sorted(slices.Values(folders))), func(folder string) bool {
			return c.snapshot.Differs(c.present.snapshot, folder, func(file string) bool {
				return chart.Holds(c.present.snapshot, folder, file) ||
					slices.Contains(valuesFiles, strings.TrimPrefix(file, folder+"/"))
			})
		}), nil
	})
	return changed
}

// built returns the archives on the disk in a chart's charts/ that Git ignores. A release
// on the command line is deployed from this very folder, so for it they count as they are.
func (c *charts) built(chartPath string) (archives []string) {
	if c.search.CommandLine != nil && c.present == nil {
		return nil
	}
	now := cmp.Or(c.present, c)
	entries, _ := now.snapshot.ReadDir(path.Join(chartPath, "charts")) // There may be none.
	for _, entry := range entries {
		name := path.Join(chartPath, "charts", entry.Name())
		if path.Ext(name) == ".tgz" && now.search.Repository(now.snapshot).Ignored(name) {
			archives = append(archives, name)
		}
	}
	return archives
}

// find returns a remote chart, or the copy that the settings give for it.
func (c *charts) find(wanted release.Chart, settings *config.Config) (none chartstore.Found, err error) {
	switch local := settings.LocalCopy(wanted); {
	case local != "":
		return chartstore.Found{Path: local}, nil
	case strings.Contains(wanted.String(), text.StandIn):
		return none, fmt.Errorf("the chart %s is known only at deploy time, so %w", wanted, evaluate.ErrUnreachable)
	case wanted.Git:
		return none, fmt.Errorf("the chart %s is not in this checkout, so %w", wanted, evaluate.ErrUnreachable)
	}
	return c.store.Find(c.tasks.Context, wanted)
}
