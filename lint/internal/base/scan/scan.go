// Package scan lists the files of a repository.
package scan

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// skipped are folders that hold nothing that a user wrote.
var skipped = []string{".git", ".terraform", ".terragrunt-cache", "node_modules"}

// A Scanner knows which files to pass over.
type Scanner struct {
	// Links are the symbolic links among what Files has returned.
	Links []string

	exclude gitignore.Matcher
	// ignore holds the patterns in force within each folder that was read.
	ignore map[string][]gitignore.Pattern
	root   string
}

// New returns a scanner for a root folder. The exclude patterns are relative to a folder of their own.
func New(root string, exclude []string, excludeDir string) *Scanner {
	return &Scanner{
		root: root, exclude: gitignore.NewMatcher(parse(exclude, excludeDir)), ignore: map[string][]gitignore.Pattern{},
	}
}

// Patterns are like those of a .gitignore file.
type Patterns struct{ matcher gitignore.Matcher }

// NewPatterns parses patterns that are relative to a folder.
func NewPatterns(lines []string, dir string) *Patterns {
	return &Patterns{gitignore.NewMatcher(parse(lines, dir))}
}

// Match reports whether the patterns take in a file.
func (p *Patterns) Match(file string) bool { return p.matcher.Match(segments(file), false) }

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
	files := s.walk(snapshot, s.root, segments(s.root), readPatterns(snapshot, s.root, ".git/info/exclude"), nil)
	for _, name := range named {
		_, seen := s.ignore[name]
		switch {
		case s.Excludes(name) || seen:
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
	entries, _ := snapshot.ReadDir(dir) // A folder that cannot be read holds nothing to check.
	for _, entry := range entries {
		if entry.Name() == ".gitignore" {
			patterns = slices.Concat(patterns, readPatterns(snapshot, dir, entry.Name()))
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
		case ignored.Match(inner, entry.IsDir()) || s.exclude.Match(inner, entry.IsDir()):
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

// Excludes reports whether the configuration excludes a file.
func (s *Scanner) Excludes(file string) bool { return s.exclude.Match(segments(file), false) }

// Ignores reports whether Git would ignore a file, which need not exist. It
// may be called once Files has returned.
func (s *Scanner) Ignores(file string) bool { return s.ignores(file, false) }

// IsUnversioned is Ignores for a file or a folder, and also true of what tools download.
func (s *Scanner) IsUnversioned(name string, isFolder bool) bool {
	return s.ignores(name, isFolder) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(folder string) bool { return slices.Contains(skipped, folder) })
}

func (s *Scanner) ignores(name string, isFolder bool) bool {
	for dir := range workspace.Upward(path.Dir(name)) {
		if patterns, read := s.ignore[dir]; read {
			return gitignore.NewMatcher(patterns).Match(segments(name), isFolder)
		}
	}
	return false
}
