package check

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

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

func (c *Cache) get(key string, stamp uint64, load func() (*chart.Chart, error)) (*chart.Chart, error) {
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
func stamp(snapshot *workspace.Snapshot, chartPath string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(stampSeed)
	add := func(file string) {
		if info, err := snapshot.Stat(file); err == nil {
			fmt.Fprintln(&hash, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	add(chartPath)
	for _, folder := range chart.Folders(snapshot, chartPath) {
		// What cannot be read is left out of the stamp, and the loader reports it.
		_ = fs.WalkDir(snapshot.Folder(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
			if name == ".git" {
				return fs.SkipDir
			}
			file := path.Join(folder, name)
			if unsaved := snapshot.Overlay()[snapshot.OwnPath(file)]; unsaved != nil && isPartOfChart(name) {
				hash.WriteString(unsaved.Content)
			}
			add(file)
			return nil
		})
	}
	return hash.Sum64()
}
