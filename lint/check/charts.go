package check

import (
	"context"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/chartstore"
	"github.com/helmvet/helmvet/lint/internal/config"
	"github.com/helmvet/helmvet/lint/internal/inspect"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// charts finds and loads each chart of a run once.
type charts struct {
	ctx     context.Context
	config  *config.Config
	store   *chartstore.Store
	unsaved map[string]*text.File
	kept    *Cache
	loading sync.Map // by chartKey
}

type loadOnce func() (*chart.Chart, error)

func (c *charts) load(wanted source.Chart) (*chart.Chart, error) {
	var err error
	if wanted.Path, err = c.find(wanted); err != nil {
		return nil, err
	}
	key := fmt.Sprint(wanted.Path, wanted.ValuesFiles, wanted.WithoutDefaults)
	once, _ := c.loading.LoadOrStore(key, loadOnce(sync.OnceValues(func() (*chart.Chart, error) {
		if _, err := os.Stat(wanted.Path); err != nil {
			return nil, fmt.Errorf("%s does not exist", wanted.Path)
		}
		load := func() (*chart.Chart, error) { return chart.Loader{Unsaved: c.unsaved, Find: c.find}.Load(wanted) }
		if c.kept == nil {
			return load()
		}
		return c.kept.get(key, c.kept.stamp(wanted.Path, c.unsaved), load)
	})))
	return once.(loadOnce)() //nolint:forcetypeassert // Nothing else is stored.
}

// find returns the path of a chart on this machine.
func (c *charts) find(wanted source.Chart) (string, error) {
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

// A Cache keeps charts loaded between runs, for as long as their files stay
// the same. The zero Cache is ready for concurrent use.
type Cache struct {
	mu     sync.Mutex
	charts map[string]keptChart
}

type keptChart struct {
	stamp uint64
	chart *chart.Chart
}

func (c *Cache) get(key string, stamp uint64, load loadOnce) (*chart.Chart, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, ok := c.charts[key]; ok && kept.stamp == stamp {
		return kept.chart, nil
	}
	loaded, err := load()
	if c.charts == nil {
		c.charts = map[string]keptChart{}
	}
	if err == nil {
		c.charts[key] = keptChart{stamp, loaded}
	}
	return loaded, err
}

var stampSeed = maphash.MakeSeed()

// stamp returns a number that changes when a file of the chart does.
func (*Cache) stamp(chartPath string, unsaved map[string]*text.File) uint64 {
	var hash maphash.Hash
	hash.SetSeed(stampSeed)
	for _, folder := range chart.Folders(chartPath) {
		// What cannot be read is left out of the stamp, and the loader reports it.
		_ = filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Name() == ".git" {
				return fs.SkipDir
			}
			if file := unsaved[workspace.Clean(path)]; file != nil && isPartOfChart(strings.TrimPrefix(file.Path, folder+"/")) {
				hash.WriteString(file.Content)
			} else if info, err := os.Stat(filepath.Clean(path)); err == nil {
				fmt.Fprintln(&hash, path, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return hash.Sum64()
}
