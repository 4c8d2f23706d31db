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
	"syscall"
)

// A commit is the disk with one work tree as it once was. What Git ignores there,
// such as downloaded modules, was never part of a change and stays as it is.
type commit struct {
	top *node
	// listing is the output of git ls-tree for the top.
	listing []byte
	// root and workingFolder are absolute.
	root, workingFolder string
	ignores             func(path string, isFolder bool) bool
	failure             atomic.Pointer[error]
}

// note remembers that Git could not give a node. A reader would take it for empty.
func (c *commit) note(n *node, err error) {
	if err != nil {
		c.failure.CompareAndSwap(nil, new(fmt.Errorf(
			"this clone lacks the earlier state of %s; if it is a partial clone, `git diff REF` downloads that, and in a submodule `git fetch` does; %w",
			Clean(n.onDisk()), err)))
	}
}

// maxLinks ends a circle of links, as the kernel does.
const maxLinks = 40

// find returns the absolute path that a name leads to, and its node. That is nil for a path on the disk.
func (c *commit) find(name string) (full string, found *node, err error) {
	if filepath.IsAbs(name) {
		name = Clean(name)
	}
	if full = name; !filepath.IsAbs(name) {
		full = filepath.Join(c.workingFolder, name)
	}
	for range maxLinks {
		inside, err := filepath.Rel(c.root, full)
		if err != nil || !filepath.IsLocal(inside) {
			return full, nil, nil //nolint:nilerr // It is on another drive.
		}
		reached, rest := c.top.descend(filepath.ToSlash(inside))
		switch {
		case reached.mode&fs.ModeSymlink != 0:
			stored, _ := reached.bytes() // A failure is noted.
			if full = filepath.Join(string(stored), rest); !filepath.IsAbs(full) {
				full = filepath.Join(filepath.Dir(reached.onDisk()), full)
			}
		case rest == "":
			return full, reached, nil
		case c.isUnversioned(full):
			return full, nil, nil
		default:
			return full, nil, syscall.ENOENT // A message then reads as it does for the disk.
		}
	}
	return full, nil, errors.New("too many levels of symbolic links")
}

// descend follows a path as far as there are folders, and returns what is left of it.
func (n *node) descend(inside string) (reached *node, rest string) {
	for rest = inside; rest != "" && rest != "." && n.IsDir(); {
		name, after, _ := strings.Cut(rest, "/")
		child := n.entries()[name]
		if child == nil {
			return n, rest
		}
		n, rest = child, after
	}
	if rest == "." {
		return n, ""
	}
	return n, rest
}

func (c *commit) isUnversioned(full string) bool {
	info, err := os.Lstat(full)
	if err != nil {
		return false
	}
	relative, _ := filepath.Rel(c.workingFolder, full) // Both lie on one drive.
	return c.ignores(filepath.ToSlash(relative), info.IsDir())
}

func (c *commit) Stat(name string) (fs.FileInfo, error) {
	switch full, found, err := c.find(name); {
	case err != nil:
		return nil, err
	case found == nil:
		return os.Stat(full)
	case found.Name() != path.Base(name):
		return renamed{found, path.Base(name)}, nil
	default:
		return found, nil
	}
}

// renamed describes the target of a link under the link's name.
type renamed struct {
	*node
	name string
}

func (r renamed) Name() string { return r.name }

func (c *commit) ReadFile(name string) ([]byte, error) {
	switch full, found, err := c.find(name); {
	case err != nil:
		return nil, err
	case found == nil:
		return os.ReadFile(full)
	default:
		return found.bytes()
	}
}

// ReadDir leaves out the archives that helm dependency build has put there,
// which are today's versions. They can still be read by name.
func (c *commit) ReadDir(name string) ([]fs.DirEntry, error) {
	full, found, err := c.find(name)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(full)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		inner := filepath.Join(full, e.Name())
		isBuilt := filepath.Base(full) == "charts" && path.Ext(e.Name()) == ".tgz" && strings.HasPrefix(full, c.root)
		return isBuilt || found != nil && (found.entries()[e.Name()] != nil || !c.isUnversioned(inner))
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

func (c *commit) Target(name string) (string, bool) {
	full, found, err := c.find(name)
	if err != nil {
		return "", false
	}
	if found == nil {
		full, err = filepath.EvalSymlinks(full)
	}
	return full, err == nil && full != filepath.Join(c.workingFolder, name)
}

func (c *commit) Folder(dir string) fs.FS { return folder{c, dir} }

// A folder is a part of a commit that can be walked and searched, but not opened.
type folder struct {
	commit *commit
	dir    string
}

func (f folder) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (f folder) Stat(name string) (fs.FileInfo, error) { return f.commit.Stat(path.Join(f.dir, name)) }

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return f.commit.ReadDir(path.Join(f.dir, name))
}
