package lsp

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
)

// A state is that of the editor between two changes.
type state struct {
	// folders is never empty.
	folders []*folder
	// open holds the open documents, by their absolute paths.
	open map[string]*document
	// latest is the path of the document that was opened or changed last.
	latest string
	// revision stays the same while the user only types in that one.
	revision int

	// ctx ends with the next change.
	ctx    context.Context
	cancel context.CancelFunc

	// marks is set when the check is over, unless the next change has cut that short.
	marks atomic.Pointer[[]mark]
}

// next returns a copy of the state, to be changed.
func (s *state) next() *state {
	next := &state{folders: slices.Clone(s.folders), open: maps.Clone(s.open), latest: s.latest, revision: s.revision + 1}
	next.ctx, next.cancel = context.WithCancel(context.Background())
	return next
}

// folderOf returns the innermost folder that holds a file. A stray file belongs to the first.
func (s *state) folderOf(path string) (innermost *folder) {
	for _, f := range s.folders {
		if f.holds(path) && (innermost == nil || innermost.holds(f.root)) {
			innermost = f
		}
	}
	return cmp.Or(innermost, s.folders[0])
}

// toCheck returns the paths of a folder's open files. A stray file counts only when there is no other.
func (s *state) toCheck(f *folder) []string {
	paths := slices.Sorted(maps.Keys(s.open))
	hasOwn := slices.ContainsFunc(paths, f.holds)
	return slices.DeleteFunc(paths, func(path string) bool { return s.folderOf(path) != f || hasOwn && !f.holds(path) })
}

// documents returns a function that finds any file that a finding in a folder names,
// reading those that are not open once.
func (s *state) documents(f *folder) func(name string) *document {
	// Findings name the file that a link leads to.
	byTarget := map[string]*document{}
	for path, d := range s.open {
		byTarget[targetOf(path)] = d
	}
	return func(name string) *document {
		path := f.pathOf(name)
		target := targetOf(path)
		if byTarget[target] == nil {
			byTarget[target] = newDocument(uriOf(path), nil, readForPositions(path))
		}
		return cmp.Or(s.open[path], byTarget[target])
	}
}

func targetOf(path string) string {
	target, _ := filepath.EvalSymlinks(path) // A file that has never been saved has none.
	return cmp.Or(target, path)
}

// maxFileSize matches the driver's limit.
const maxFileSize = 16 << 20

// readForPositions returns nothing for a file that the driver does not read
// either. Findings there keep their line, and lose their column.
func readForPositions(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return ""
	}
	stored, _ := os.ReadFile(path)
	return string(stored)
}
