// Package scan lists the files of a repository.
package scan

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// skipped are folders that hold nothing that a user wrote.
var skipped = []string{".git", ".terraform", ".terragrunt-cache", "node_modules"}

// A Scanner knows which files to pass over.
type Scanner struct {
	// Links are the symbolic links among what Files has returned.
	Links []string
	// Closed are the folders that the user may not open.
	Closed []string

	excludes func(name string, isFolder bool) bool
	// ignore holds the patterns in force within each folder that was read.
	ignore map[string][]gitignore.Pattern
	root   string
	// named are the user's paths, and nested the other work trees within the root.
	named, nested []string
	// tracked holds the files that Git tracks. It is asked for only when a pattern matches.
	tracked func() []string
}

// New returns a scanner for a root folder, which passes over what excludes accepts.
func New(root string, excludes func(name string, isFolder bool) bool) *Scanner {
	return &Scanner{root: root, excludes: excludes, ignore: map[string][]gitignore.Pattern{}}
}

// Patterns are like those of a .gitignore file.
type Patterns struct{ all []gitignore.Pattern }

// NewPatterns parses patterns that are relative to a folder.
func NewPatterns(lines []string, dir string) *Patterns { return &Patterns{parse(lines, dir)} }

// Match reports whether the patterns take in a file or a folder.
func (p *Patterns) Match(name string, isFolder bool) bool {
	return len(p.all) > 0 && gitignore.NewMatcher(p.all).Match(segments(name), isFolder)
}

// Root returns the top of the repository that a folder belongs to: the Git
// work tree, or else the first of the fallbacks that holds it, or the folder itself.
func Root(snapshot *workspace.Snapshot, dir string, fallbacks ...string) string {
	if root, found := snapshot.GitRoot(dir); found {
		return root
	}
	for _, fallback := range fallbacks {
		if workspace.Within(dir, fallback) {
			return fallback
		}
	}
	return dir
}

// segments splits a clean path as the patterns want it. Absolute paths spare
// them the ".." of relative ones.
func segments(clean string) []string {
	return strings.FieldsFunc(workspace.Absolute(clean), func(char rune) bool { return char == '/' })
}

func parse(lines []string, dir string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for _, line := range lines {
		if line = strings.TrimSuffix(line, "\r"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, segments(dir)))
		}
	}
	return patterns
}

// Files returns the files beneath the root that Git does not ignore, and the
// named files and folders even if it does. What is excluded is always left out.
func (s *Scanner) Files(snapshot *workspace.Snapshot, named []string) []string {
	s.named, s.tracked = named, sync.OnceValue(func() []string { return snapshot.Tracked(s.root) })
	files := s.walk(snapshot, s.root, segments(s.root), readPatterns(snapshot, s.root, ".git/info/exclude"), nil)
	for _, name := range named {
		_, seen := s.ignore[name]
		switch {
		case s.excludes(name, false) || seen:
		case snapshot.IsFolder(name):
			files = s.walk(snapshot, name, segments(name), nil, files)
		default:
			files = append(files, name)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func readPatterns(snapshot *workspace.Snapshot, dir, name string) []gitignore.Pattern {
	file, err := snapshot.Read(path.Join(dir, name))
	if err != nil {
		return nil
	}
	return parse(strings.Split(file.Content, "\n"), dir)
}

// walk follows no links to folders, which could lead in circles or out of the repository.
func (s *Scanner) walk(
	snapshot *workspace.Snapshot, dir string, at []string, patterns []gitignore.Pattern, files []string,
) []string {
	entries, err := snapshot.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) {
		s.Closed = append(s.Closed, dir)
	}
	for _, entry := range entries {
		if entry.Name() == ".gitignore" {
			patterns = slices.Concat(patterns, readPatterns(snapshot, dir, entry.Name()))
		}
		if entry.Name() == ".git" && dir != s.root && !slices.Contains(s.named, dir) {
			if s.nested = append(s.nested, dir); snapshot.IsOtherWorktree(dir) && snapshot.IsGitRoot(s.root) {
				return files
			}
		}
	}
	s.ignore[dir] = patterns
	ignored := gitignore.NewMatcher(patterns)
	for _, entry := range entries {
		inner := append(at, entry.Name()) //nolint:gocritic // Each entry reuses the slice in turn.
		name := path.Join(dir, entry.Name())
		if strings.HasPrefix(name, "..") {
			name = workspace.Clean(name)
		}
		switch {
		case ignored.Match(inner, entry.IsDir()) && !s.isTracked(name), s.excludes(name, entry.IsDir()):
		case !entry.IsDir():
			files = append(files, name)
			if entry.Type()&fs.ModeSymlink != 0 {
				s.Links = append(s.Links, name)
			}
		case !slices.Contains(skipped, entry.Name()):
			files = s.walk(snapshot, name, inner, patterns, files)
		}
	}
	return files
}

// isTracked reports whether Git tracks a file, or any in a folder. No pattern has a say in those.
func (s *Scanner) isTracked(name string) bool {
	tracked := s.tracked()
	_, isFile := slices.BinarySearch(tracked, name)
	first, _ := slices.BinarySearch(tracked, name+"/")
	return isFile || first < len(tracked) && strings.HasPrefix(tracked[first], name+"/")
}

// Ignores reports whether Git would ignore a file, which need not exist. It
// may be called once Files has returned.
func (s *Scanner) Ignores(file string) bool { return s.ignores(file, false) }

// IsUnversioned is Ignores for a file or a folder, and also true of what tools download, and of other clones.
func (s *Scanner) IsUnversioned(name string, isFolder bool) bool {
	isInClone := func(dir string) bool { return workspace.Within(name, dir) && !s.isTracked(dir) }
	return s.ignores(name, isFolder) || slices.ContainsFunc(s.nested, isInClone) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool { return slices.Contains(skipped, folder) })
}

func (s *Scanner) ignores(name string, isFolder bool) bool {
	for dir := range workspace.Upward(path.Dir(name)) {
		if patterns, read := s.ignore[dir]; read {
			return gitignore.NewMatcher(patterns).Match(segments(name), isFolder) && !s.isTracked(name)
		}
	}
	return false
}
