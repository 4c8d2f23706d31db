package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A store is the disk, where one work tree may be as it was in a commit. What Git ignores
// there, such as downloaded modules, was never part of a change and stays as it is.
// A snapshot shares its store with those that edits make of it.
type store struct {
	boundary
	texts once.Map[string, *text.File, error]
	// resolved holds each path without its links.
	resolved once.Map[string, string, error]

	// top is the commit's tree. It is nil for the disk alone.
	top *node
	// listing is the output of git ls-tree for the top.
	listing []byte
	// root and workingFolder are absolute.
	root, workingFolder string
	ignores             func(path string, isFolder bool) bool
	failure             atomic.Pointer[error]
}

// note remembers that Git could not give a node. A reader would take it for empty.
func (s *store) note(n *node, err error) {
	if err != nil {
		s.failure.CompareAndSwap(nil, new(fmt.Errorf(
			"this clone lacks the earlier state of %s; if it is a partial clone, `git diff REF` downloads that, and in a submodule `git fetch` does; %w",
			Clean(n.onDisk()), err)))
	}
}

// maxLinks ends a circle of links, as the kernel does.
const maxLinks = 40

// find follows the commit's links to a path and its node. That is nil for a path on the disk.
// For what the commit lacks the path is empty, so that the disk lacks it too, and says so in its own words.
func (s *store) find(name string) (full string, found *node) {
	if s.top == nil {
		return name, nil
	}
	if filepath.IsAbs(name) {
		name = Clean(name)
	}
	if full = name; !filepath.IsAbs(name) {
		full = filepath.Join(s.workingFolder, name)
	}
	for range maxLinks {
		inside, err := filepath.Rel(s.root, full)
		if err != nil || !filepath.IsLocal(inside) {
			return full, nil
		}
		reached, rest := s.top.descend(filepath.ToSlash(inside))
		switch {
		case reached.mode&fs.ModeSymlink != 0:
			reached.fetch.Do(reached.load)
			if full = filepath.Join(string(reached.content), rest); !filepath.IsAbs(full) {
				full = filepath.Join(filepath.Dir(reached.onDisk()), full)
			}
		case rest == "":
			return full, reached
		case s.isUnversioned(full):
			return full, nil
		default:
			return "", nil
		}
	}
	return "", nil
}

// descend follows a path as far as there are folders, and returns what is left of it.
func (n *node) descend(inside string) (reached *node, rest string) {
	name, rest, _ := strings.Cut(inside, "/")
	if name == "" || name == "." {
		return n, ""
	}
	if child := n.entries()[name]; child != nil {
		return child.descend(rest)
	}
	return n, inside
}

func (s *store) isUnversioned(full string) bool {
	info, err := os.Lstat(full)
	if err != nil {
		return false
	}
	relative, _ := filepath.Rel(s.workingFolder, full) // Both lie on one drive.
	return s.ignores(filepath.ToSlash(relative), info.IsDir())
}

// Stat describes what is stored at a path, or at the end of its links.
func (s *store) Stat(name string) (fs.FileInfo, error) {
	full, found := s.find(name)
	if found != nil {
		return found, nil
	}
	return withoutPath(os.Stat(full))
}

func (s *store) read(name string, limit int64) ([]byte, error) {
	switch info, err := s.Stat(name); {
	case name == os.DevNull:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || IsStream(name):
		// Opening a named pipe could block for good.
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, ErrTooLarge
	}
	full, found := s.find(name)
	if found != nil && found.differs { // Asking for its size has loaded it.
		return found.content, nil
	}
	return withoutPath(os.ReadFile(full))
}

func withoutPath[T any](result T, err error) (T, error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return result, pathErr.Err
	}
	return result, err
}

// ReadDir returns what is stored in a folder, sorted by name. For a commit, it leaves out the archives
// that helm dependency build has put there, which are today's versions. They can still be read by name.
func (s *store) ReadDir(name string) ([]fs.DirEntry, error) {
	full, found := s.find(name)
	entries, err := withoutPath(os.ReadDir(full))
	if s.top == nil {
		return entries, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		inner := filepath.Join(full, e.Name())
		isBuilt := filepath.Base(full) == "charts" && path.Ext(e.Name()) == ".tgz" && strings.HasPrefix(full, s.root)
		return isBuilt || found != nil && (found.entries()[e.Name()] != nil || !s.isUnversioned(inner))
	})
	switch {
	case found == nil:
		return entries, err
	case !found.IsDir():
		return nil, errors.New("not a directory")
	}
	for _, child := range found.entries() {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// follow returns where a path in a folder without links leads in the end, or itself if that is nowhere.
func (s *store) follow(name string) string {
	full, found := s.find(name)
	if found == nil && full != "" && (s.top != nil || isLink(full)) {
		full, _ = filepath.EvalSymlinks(full) // It is empty for a link that leads nowhere.
	}
	if full == "" || full == filepath.Join(s.workingFolder, name) {
		return name
	}
	return Clean(full)
}

func isLink(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// A folder is a part of a store that can be walked and searched, but not opened.
type folder struct {
	store *store
	dir   string
}

func (f folder) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (f folder) Stat(name string) (fs.FileInfo, error) { return f.store.Stat(path.Join(f.dir, name)) }

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return f.store.ReadDir(path.Join(f.dir, name))
}
