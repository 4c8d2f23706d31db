// Package workspace is the one way to read what users wrote. It lays unsaved
// text and trial fixes over the disk, and refuses what would hang or exhaust a
// run.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"github.com/helmvet/helmvet/lint/internal/once"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// MaxFileSize is the size of the largest file that is read.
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

// An FS reads each file once. It is safe for concurrent use.
type FS struct {
	overlay map[string]*text.File
	disk    *once.Map[string, *text.File, error]
}

// New returns a view of the disk in which the given files, by path, take the
// place of the stored ones.
func New(overlay map[string]*text.File) *FS {
	return &FS{overlay: overlay, disk: new(once.Map[string, *text.File, error])}
}

// With returns the workspace as it would be after edits. It reports false if
// they overlap.
func (w *FS) With(edits []text.Edit) (*FS, bool) {
	changed, ok := text.Apply(edits)
	if !ok {
		return nil, false
	}
	overlay := map[string]*text.File{}
	maps.Copy(overlay, w.overlay)
	maps.Copy(overlay, changed)
	return &FS{overlay: overlay, disk: w.disk}, true
}

// Overlay returns the files that differ from the disk. Do not change the map.
func (w *FS) Overlay() map[string]*text.File { return w.overlay }

// Read returns the file at path. An error does not repeat the path.
func (w *FS) Read(path string) (*text.File, error) {
	path = Clean(path)
	if file, ok := w.overlay[path]; ok {
		return file, nil
	}
	return w.disk.Get(path, func() (*text.File, error) {
		stored, err := ReadBytes(path)
		if err != nil {
			return nil, err
		}
		return text.Decode(path, stored)
	})
}

// ReadBytes reads a regular file of at most MaxFileSize from disk, as it is.
func ReadBytes(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		// Opening a named pipe could block for good.
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	stored, err := os.ReadFile(path)
	return stored, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
