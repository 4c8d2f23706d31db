// Package workspace is the only door to the user's files and environment. It
// lays unsaved text and trial fixes over the disk or a commit, and refuses what
// would hang or exhaust a run.
package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// MaxFileSize is the size of the largest text that is read.
const MaxFileSize = 16 << 20

// Paths of the two files that are not on disk.
const (
	Stdin = "<stdin>"
	// CommandLine holds helmvet's arguments, each ended by [ArgumentEnd], so
	// that they can be located and edited like any other text.
	CommandLine = "<command line>"
)

// ArgumentEnd is the one byte that no argument can contain.
const ArgumentEnd = "\x00"

// ErrTooLarge is the error for a file above MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than helmvet's limit of %d MiB", MaxFileSize>>20)

// A Snapshot is one state of the user's files. It reads each text once, and is
// safe for concurrent use. Its errors do not repeat the path.
type Snapshot struct {
	*store
	// overlay holds the files that differ from the disk, by their own path.
	overlay map[string]*text.File
}

// New returns the disk with some files in place of the stored ones. The user
// has named the given paths, which [Snapshot.IsForeign] takes into account.
func New(unsaved []*text.File, named ...string) *Snapshot {
	s := &Snapshot{&store{}, map[string]*text.File{}}
	s.boundary = s.boundaryOf(named)
	for _, file := range unsaved {
		own := s.OwnPath(file.Path)
		s.overlay[own] = file.At(own)
	}
	return s
}

// With returns the snapshot after edits. It reports false if they overlap.
func (s *Snapshot) With(edits []text.Edit) (*Snapshot, bool) {
	changed, ok := text.Apply(edits)
	if !ok {
		return nil, false
	}
	overlay := maps.Clone(s.overlay)
	maps.Copy(overlay, changed)
	return &Snapshot{s.store, overlay}, true
}

// Overlay returns the files that differ from the disk. Do not change the map.
func (s *Snapshot) Overlay() map[string]*text.File { return s.overlay }

// Read returns the text at a path. The File has its [Snapshot.OwnPath], so that
// two names of one file give one File.
func (s *Snapshot) Read(path string) (*text.File, error) {
	path = s.OwnPath(path)
	if file, ok := s.overlay[path]; ok {
		return file, nil
	}
	return s.texts.Get(path, func() (*text.File, error) {
		content, err := s.read(path, MaxFileSize)
		if err != nil {
			return nil, err
		}
		return text.Decode(path, content)
	})
}

// Bytes returns a file of at most MaxFileSize as it is stored.
func (s *Snapshot) Bytes(path string) ([]byte, error) {
	return s.BytesUpTo(s.OwnPath(path), MaxFileSize)
}

// BytesUpTo is Bytes for a file with a limit of its own, such as one in a chart. To
// spare system calls, it finds unsaved text only by the file's [Snapshot.OwnPath].
func (s *Snapshot) BytesUpTo(path string, limit int64) ([]byte, error) {
	if file, ok := s.overlay[path]; ok {
		return file.Bytes(), nil
	}
	return s.read(path, limit)
}

// Exists reports whether there is a file or a folder at a path, saved or not.
func (s *Snapshot) Exists(path string) bool {
	_, err := s.Stat(path)
	return err == nil || s.overlay[s.OwnPath(path)] != nil
}

// IsFolder reports whether a path leads to a folder.
func (s *Snapshot) IsFolder(path string) bool {
	info, err := s.Stat(path)
	return err == nil && info.IsDir()
}

// Folder returns what is stored beneath a folder, for a library to walk.
func (s *Snapshot) Folder(dir string) fs.FS { return folder{s.store, dir} }

// Getenv returns a variable of the environment.
func (s *Snapshot) Getenv(name string) string { return os.Getenv(name) }

// IsGitRoot reports whether a folder is the top of a Git work tree.
func (s *Snapshot) IsGitRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
