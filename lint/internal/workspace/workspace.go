// Package workspace is the one way to read what users wrote. It lays unsaved
// text and trial fixes over the disk, and refuses what would hang or exhaust a
// run.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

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
	disk    *sync.Map // path → func() (*text.File, error)
}

// New returns a view of the disk in which the given files, by path, take the
// place of the stored ones.
func New(overlay map[string]*text.File) *FS {
	return &FS{overlay: overlay, disk: new(sync.Map)}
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
	read, _ := w.disk.LoadOrStore(path, sync.OnceValues(func() (*text.File, error) {
		stored, err := ReadBytes(path)
		if err != nil {
			return nil, err
		}
		return text.Decode(path, stored)
	}))
	return read.(func() (*text.File, error))() //nolint:forcetypeassert // Nothing else is stored.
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

// Clean returns the one spelling of a path that helmvet uses: relative to the
// working folder, with forward slashes.
func Clean(path string) string {
	path = filepath.Clean(path)
	if filepath.IsAbs(path) || strings.HasPrefix(path, "..") {
		// Where the path has no relative form, as on another drive, it stays.
		if dir, err := os.Getwd(); err == nil {
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			if relative, err := filepath.Rel(dir, path); err == nil {
				path = relative
			}
		}
	}
	return filepath.ToSlash(path)
}

// Join resolves a path that a user wrote against the folder it is relative to.
func Join(dir, path string) string {
	if filepath.IsAbs(path) {
		return Clean(path)
	}
	return Clean(filepath.Join(dir, path))
}

// Within reports whether a clean path is dir or lies beneath it.
func Within(path, dir string) bool {
	if !strings.HasPrefix(dir, "..") && !strings.HasPrefix(path, "..") && !filepath.IsAbs(path) {
		return dir == "." || path == dir || strings.HasPrefix(path, dir+"/")
	}
	absPath, pathErr := filepath.Abs(path)
	absDir, dirErr := filepath.Abs(dir)
	relative, err := filepath.Rel(absDir, absPath)
	return errors.Join(pathErr, dirErr, err) == nil && filepath.IsLocal(relative)
}

// Upward yields a folder and each one above it, as clean paths.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder, err := filepath.Abs(dir)
		for previous := ""; err == nil && folder != previous && yield(Clean(folder)); {
			previous, folder = folder, filepath.Dir(folder)
		}
	}
}

// IsGitRoot reports whether a folder is the top of a Git work tree.
func IsGitRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
