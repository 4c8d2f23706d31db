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
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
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

func (c *charts) load(wanted release.Chart, by helm.Generation) (*chart.Chart, error) {
	var err error
	settings := c.config
	if wanted.At.File != nil {
		settings = settings.For(wanted.At.File.Path)
	}
	if wanted.Path, err = c.find(wanted, settings); err != nil {
		return nil, err
	}
	if c.present != nil && !c.hasChanged(wanted.Path, wanted.ValuesFiles) {
		return c.present.load(wanted, by)
	}
	name := fmt.Sprint(wanted.Path, wanted.ValuesFiles, wanted.WithoutDefaults, by, wanted.Build)
	return c.loaded.Get(name, func() (*chart.Chart, error) {
		if !c.snapshot.Exists(wanted.Path) {
			return nil, fmt.Errorf("%s does not exist", wanted.Path)
		}
		find := func(dependency release.Chart) (string, error) { return c.find(dependency, c.config.For(wanted.Path)) }
		loader := chart.Loader{Snapshot: c.snapshot, Find: find, Nearby: c.search.Dependency}
		if c.present != nil {
			loader.Nearby = c.builtOrNearby
		}
		load := func() (*chart.Chart, error) { return loader.Load(wanted, by) }
		if c.session.isBrief {
			return load()
		}
		return c.session.charts.Get(chartKey{name, loader.Stamp(wanted.Path)}, load)
	})
}

// hasChanged reports whether a chart, or a folder that it takes a dependency from, is not as it was.
func (c *charts) hasChanged(chartPath string, valuesFiles []string) bool {
	changed, _ := c.changed.Get(fmt.Sprint(chartPath, valuesFiles), func() (bool, error) {
		var folders []string
		for _, r := range []*run{c.run, c.present.run} {
			folders = append(folders, chart.Loader{Snapshot: r.snapshot, Nearby: r.search.Dependency}.Folders(chartPath)...)
		}
		return slices.ContainsFunc(slices.Compact(slices.Sorted(slices.Values(folders))), func(folder string) bool {
			return c.snapshot.Differs(c.present.snapshot, folder, func(file string) bool {
				return chart.Holds(c.present.snapshot, folder, file) ||
					slices.Contains(valuesFiles, strings.TrimPrefix(file, folder+"/"))
			})
		}), nil
	})
	return changed
}

// builtOrNearby also finds an archive that helm dependency build has downloaded, if it is of the earlier version.
func (c *charts) builtOrNearby(snapshot *workspace.Snapshot, of string, wanted helm.Dependency) string {
	entries, _ := c.present.snapshot.ReadDir(path.Join(of, "charts")) // There may be none.
	for _, entry := range entries {
		version := strings.TrimSuffix(strings.TrimPrefix(entry.Name(), wanted.Name+"-"), ".tgz")
		archive := path.Join(of, "charts", entry.Name())
		if helm.InRange(cmp.Or(wanted.Locked, wanted.Version), version) && snapshot.Exists(archive) {
			return archive
		}
	}
	return c.search.Dependency(snapshot, of, wanted)
}

// find returns the path of a chart on this machine.
func (c *charts) find(wanted release.Chart, settings *config.Config) (string, error) {
	if wanted.Path != "" {
		return wanted.Path, nil
	}
	switch local := settings.LocalCopy(wanted); {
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
	name, _, _ := strings.Cut(wanted.Name, "?") // The query of an archive's address may be a token.
	return c.tasks.Start(task.Task{
		Name: "download " + name + " " + wanted.Version, Label: "downloading " + name, Download: true,
	})
}
