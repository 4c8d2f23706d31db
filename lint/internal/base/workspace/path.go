package workspace

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/helmvet/helmvet/lint/internal/base/once"
)

// Clean returns the one spelling of a path that helmvet uses: relative to the
// working folder, with forward slashes.
func Clean(path string) string {
	path = filepath.Clean(path)
	if IsStream(path) {
		return path
	}
	if filepath.IsAbs(path) || strings.HasPrefix(path, "..") {
		// Where the path has no relative form, as on another drive, it stays.
		if relative, err := fromWorkingFolder(path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// IsStream reports whether a path stands for nothing or for an open file of a
// process, as /dev/stdin does, and the /dev/fd/63 that a shell makes of <(…).
func IsStream(path string) bool {
	dir := filepath.Dir(path)
	return path == os.DevNull || path == "/dev/stdin" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

// Absolute returns the absolute form of a path, with forward slashes.
func Absolute(path string) string {
	full, _ := filepath.Abs(path) // Without a working folder, no file is found to begin with.
	return filepath.ToSlash(full)
}

// fromWorkingFolder returns the shortest way to a path. The working folder may
// have been entered through a link, and ".." leads out of its real place.
func fromWorkingFolder(path string) (string, error) {
	actual := realAbsolute(".")
	if !filepath.IsAbs(path) {
		path = filepath.Join(actual, path)
	} else if entered, _ := os.Getwd(); entered != actual {
		if relative, err := filepath.Rel(entered, path); err == nil && filepath.IsLocal(relative) {
			return relative, nil
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
	}
	return filepath.Rel(actual, path)
}

// realPlaces holds each working folder without its links, which take a system call for each step.
var realPlaces once.Map[string, string, error]

// realAbsolute is [Absolute] from the real place of the working folder, with the system's separators.
func realAbsolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	folder, _ := syscall.Getwd() // It takes a fraction of the time of os.Getwd.
	actual, _ := realPlaces.Get(folder, func() (string, error) { return filepath.EvalSymlinks(folder) })
	return filepath.Join(actual, path)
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
	relative, err := filepath.Rel(realAbsolute(dir), realAbsolute(path))
	return err == nil && filepath.IsLocal(relative)
}

// Upward yields a folder and each one above it, as clean paths.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for previous, folder := "", realAbsolute(dir); folder != previous && yield(Clean(folder)); {
			previous, folder = folder, filepath.Dir(folder)
		}
	}
}
