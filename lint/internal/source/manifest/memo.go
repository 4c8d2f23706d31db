package manifest

import (
	"sync"

	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// Inputs holds the files that a computation read, by path. One that could not
// be read is nil.
type Inputs map[string]*text.File

// ChangedIn reports whether fs has another text for one of the files.
func (in Inputs) ChangedIn(fs *workspace.FS) bool {
	fewer, more := map[string]*text.File(in), fs.Overlay()
	if len(more) < len(fewer) {
		fewer, more = more, fewer
	}
	for name, file := range fewer {
		if other, ok := more[name]; ok && other != file {
			return true
		}
	}
	return false
}

// Memo shares work among the units that come from one build or one generator.
// The function that it returns gives first while that is current, and otherwise
// computes once for each edited workspace in turn.
func Memo[T any](first T, outdated func(*workspace.FS) bool, compute func(*workspace.FS) T) func(*workspace.FS) T {
	var (
		mu     sync.Mutex
		lastFS *workspace.FS
		last   T
	)
	return func(fs *workspace.FS) T {
		if !outdated(fs) {
			return first
		}
		mu.Lock()
		defer mu.Unlock()
		if fs != lastFS {
			lastFS, last = fs, compute(fs)
		}
		return last
	}
}
