package check

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/chart"
	"github.com/helmvet/helmvet/lint/internal/text"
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
func stamp(chartPath string, unsaved map[string]*text.File) uint64 {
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
