package workspace

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A node is a file, a link, a folder or a submodule in a commit. It is its own [fs.FileInfo].
type node struct {
	store *store
	// git is that of the repository or submodule which holds the node, and path leads there from its top.
	git      git
	path, id string
	mode     fs.FileMode

	// children of a submodule are listed when they are first needed.
	isSubmodule bool
	list        sync.Once
	children    map[string]*node

	fetch sync.Once
	size  int64
	// differs says that the disk has something else there, and content is set then.
	differs bool
	content []byte
}

func (n *node) Name() string       { return path.Base(n.path) }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Size() int64 {
	if n.mode.IsRegular() {
		n.fetch.Do(n.load)
	}
	return n.size
}

func (n *node) onDisk() string { return filepath.Join(n.git.dir, n.path) }

// fill gives a folder the files of a commit.
func (n *node) fill(g git, id string) error {
	listing, err := g.run("ls-tree", "-r", "-t", "-z", "--full-tree", id)
	if n == n.store.top {
		n.store.listing = listing
	}
	folders := map[string]*node{".": n}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		// As in "100644 blob 8e2a…\tenv/prod.yaml".
		header, name, _ := strings.Cut(line, "\t")
		fields, parent := strings.Fields(header), folders[path.Dir(name)]
		if len(fields) != 3 || parent == nil {
			continue
		}
		child := &node{store: n.store, git: g, path: name, id: fields[2], mode: 0o444, isSubmodule: fields[1] == "commit"}
		switch {
		case fields[1] != "blob":
			child.mode, child.children, folders[name] = fs.ModeDir|0o555, map[string]*node{}, child
		case fields[0] == "120000":
			child.mode |= fs.ModeSymlink
		}
		parent.children[child.Name()] = child
	}
	return err
}

func (n *node) entries() map[string]*node {
	n.list.Do(func() {
		// A submodule that is not checked out is empty now, too.
		if _, err := os.Lstat(filepath.Join(n.onDisk(), ".git")); n.isSubmodule && err == nil {
			n.store.note(n, n.fill(git{n.git.ctx, n.onDisk()}, n.id))
		}
	})
	return n.children
}

// load asks Git only for what has changed, since that takes a process.
func (n *node) load() {
	if info, err := os.Lstat(n.onDisk()); err == nil && info.Mode().IsRegular() && n.mode.IsRegular() {
		// On Windows, Git checks files out with other line ends.
		if stored, err := os.ReadFile(n.onDisk()); err == nil &&
			(n.holds(stored) || n.holds(bytes.ReplaceAll(stored, []byte("\r\n"), []byte("\n")))) {
			n.size = int64(len(stored))
			return
		}
	}
	var err error
	n.content, err = n.git.run("cat-file", "blob", n.id)
	n.differs, n.size = true, int64(len(n.content))
	n.store.note(n, err)
}

func (n *node) holds(content []byte) bool {
	sum := sha1.New()
	if len(n.id) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil)) == n.id
}
