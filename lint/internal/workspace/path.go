package workspace

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Clean returns the one spelling of a path that helmvet uses: relative to the
// working folder, with forward slashes.
func Clean(path string) string {
	path = filepath.Clean(path)
	if filepath.IsAbs(path) || strings.HasPrefix(path, "..") {
		// Where the path has no relative form, as on another drive, it stays.
		if relative, err := fromWorkingFolder(path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// fromWorkingFolder returns the shortest way to a path. The working folder may
// have been entered through a link, and ".." leads out of its real place.
func fromWorkingFolder(path string) (string, error) {
	entered, enteredErr := os.Getwd()
	actual, actualErr := absolute(".")
	switch {
	case enteredErr != nil || actualErr != nil:
		return "", errors.Join(enteredErr, actualErr)
	case !filepath.IsAbs(path):
		path = filepath.Join(actual, path)
	case entered != actual:
		if relative, err := filepath.Rel(entered, path); err == nil && filepath.IsLocal(relative) {
			return relative, nil
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
	}
	return filepath.Rel(actual, path)
}

// absolute is [filepath.Abs] from the real place of the working folder.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return filepath.Join(dir, path), err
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
	absPath, pathErr := absolute(path)
	absDir, dirErr := absolute(dir)
	relative, err := filepath.Rel(absDir, absPath)
	return errors.Join(pathErr, dirErr, err) == nil && filepath.IsLocal(relative)
}

// Upward yields a folder and each one above it, as clean paths.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder, err := absolute(dir)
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
