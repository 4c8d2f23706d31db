package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/helmvet/helmvet/lint/check"
)

// A state is that of the editor between two changes.
type state struct {
	root string
	// open holds the open documents, by the names that findings use.
	open map[string]*document
	// latest names the document that was opened or changed last.
	latest string
	// revision stays the same while the user only types in that one.
	revision int

	// ctx ends with the next change.
	ctx    context.Context
	cancel context.CancelFunc

	// marks is set when the check is over, unless the next change has cut that short.
	marks atomic.Pointer[[]mark]
}

func newState(root string, open map[string]*document, latest string) *state {
	ctx, cancel := context.WithCancel(context.Background())
	return &state{root: root, open: open, latest: latest, ctx: ctx, cancel: cancel}
}

// with returns the next state, in which a document is changed, or closed if
// it is nil.
func (s *state) with(name string, d *document) *state {
	open := map[string]*document{}
	maps.Copy(open, s.open)
	if open[name] = d; d == nil {
		delete(open, name)
		name = ""
		if len(open) > 0 {
			name = slices.Min(slices.Collect(maps.Keys(open)))
		}
	}
	return newState(s.root, open, name)
}

// toCheck names the open files of the project. The driver takes the first for
// its bearings, so that is the latest, and a stray file from elsewhere counts
// only when there is no other.
func (s *state) toCheck() []string {
	names := slices.Sorted(maps.Keys(s.open))
	names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == s.latest }), 0, s.latest)
	if slices.ContainsFunc(names, filepath.IsLocal) {
		return slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) })
	}
	return names
}

// options asks for the releases that read the named files, as they are in the editor.
func (s *state) options(base check.Options, names ...string) check.Options {
	base.Unsaved = map[string][]byte{}
	for name, d := range s.open {
		base.Unsaved[name] = []byte(d.stored)
	}
	for _, name := range names {
		if name[0] == '-' {
			name = "./" + name // It is no flag.
		}
		base.Arguments = append(base.Arguments, name)
	}
	return base
}

// documents returns a function that finds any file that a finding names,
// reading those that are not open once.
func (s *state) documents() func(name string) *document {
	known := map[string]*document{}
	// Findings name the file that a link leads to.
	for name, d := range s.open {
		if target, err := filepath.EvalSymlinks(filepath.FromSlash(name)); err == nil {
			known[filepath.ToSlash(target)] = d
		}
	}
	maps.Copy(known, s.open)
	return func(name string) *document {
		if known[name] == nil {
			known[name] = newDocument(uriOf(s.pathOf(name)), nil, readForPositions(s.pathOf(name)))
		}
		return known[name]
	}
}

func (s *state) pathOf(name string) string {
	if path := filepath.FromSlash(name); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.root, name)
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
