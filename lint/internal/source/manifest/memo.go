package manifest

import (
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// Inputs holds the files that a computation read, by path. One that could not
// be read is nil.
type Inputs map[string]*text.File

// Read reads a file, and notes it under both the given name and its own.
func (in Inputs) Read(snapshot *workspace.Snapshot, name string) (*text.File, error) {
	file, err := snapshot.Read(name)
	in[name], in[snapshot.OwnPath(name)] = file, file
	return file, err
}

// ChangedIn reports whether a snapshot has another text for one of the files.
func (in Inputs) ChangedIn(snapshot *workspace.Snapshot) bool {
	fewer, more := map[string]*text.File(in), snapshot.Overlay()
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
func Memo[T any](
	first T, outdated func(*workspace.Snapshot) bool, compute func(*workspace.Snapshot) T,
) func(*workspace.Snapshot) T {
	var (
		mu           sync.Mutex
		lastSnapshot *workspace.Snapshot
		last         T
	)
	return func(snapshot *workspace.Snapshot) T {
		if !outdated(snapshot) {
			return first
		}
		mu.Lock()
		defer mu.Unlock()
		if snapshot != lastSnapshot {
			lastSnapshot, last = snapshot, compute(snapshot)
		}
		return last
	}
}
