package workspace

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Earlier returns the snapshot with the work tree at root as it was where a ref
// and HEAD parted. The files that ignores accepts are taken as they are now.
func (s *Snapshot) Earlier(
	ctx context.Context, root, ref string, ignores func(path string, isFolder bool) bool,
) (*Snapshot, error) {
	c := &store{boundary: s.boundary, ignores: ignores}
	c.root, c.workingFolder = realAbsolute(s.resolve(root)), realAbsolute(".")
	g := git{ctx, c.root}
	c.top = &node{store: c, git: g, path: ".", mode: fs.ModeDir | 0o555, children: map[string]*node{}}
	id, err := g.fork(ref)
	if id != "" {
		err = c.top.fill(g, id)
	}
	overlay := maps.Clone(s.overlay)
	maps.DeleteFunc(overlay, func(name string, _ *text.File) bool { return isOnDisk(name) })
	return &Snapshot{c, overlay}, err
}

// Err returns the error of a file that an [Snapshot.Earlier] snapshot has taken for empty.
func (s *Snapshot) Err() error {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Differs reports whether another snapshot has something else at or beneath a
// path. Only the files that count are compared, or all for nil.
func (s *Snapshot) Differs(other *Snapshot, name string, counts func(file string) bool) bool {
	seen := map[string]bool{}
	var differs func(name string) bool
	differs = func(name string) bool {
		if !s.IsFolder(name) && !other.IsFolder(name) {
			return !s.hasSameFile(other, name) && (counts == nil || counts(name))
		}
		if seen[s.resolve(name)] || path.Base(name) == ".git" {
			return false
		}
		seen[s.resolve(name)] = true
		return slices.ContainsFunc(namesIn(name, s, other), differs)
	}
	return differs(Clean(name))
}

func namesIn(dir string, snapshots ...*Snapshot) (names []string) {
	for _, s := range snapshots {
		entries, _ := s.ReadDir(dir) // Only one of them may have the folder.
		for _, entry := range entries {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// maxCompared is the size of the largest chart that Helm loads.
const maxCompared = 100 << 20

func (s *Snapshot) hasSameFile(other *Snapshot, name string) bool {
	own, ownErr := s.BytesUpTo(s.OwnPath(name), maxCompared)
	theirs, theirErr := other.BytesUpTo(other.OwnPath(name), maxCompared)
	return (ownErr == nil) == (theirErr == nil) && bytes.Equal(own, theirs)
}
