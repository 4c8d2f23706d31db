package workspace

import (
	"errors"
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A boundary tells the repository from the rest of the machine. A repository's
// text may come from a stranger, and must not lead helmvet to show or change
// anything else. All its paths are without links.
type boundary struct {
	// repositories are the Git work trees that hold the working folder or a
	// path that the user named. With none, nothing is outside.
	repositories []string
	// worksInRepository says that the working folder is in one of them.
	worksInRepository bool
	// named are the paths that the user named outside the working folder's repository.
	named []string
}

func (s *Snapshot) boundaryOf(named []string) boundary {
	var b boundary
	own, worksInRepository := s.GitRoot(".")
	if worksInRepository {
		b.repositories, b.worksInRepository = []string{own}, true
	}
	for _, path := range named {
		// A link in the repository is the repository's text, whoever names it.
		if path = Clean(path); worksInRepository && Within(path, own) {
			continue
		}
		root, found := s.GitRoot(path)
		if !found {
			b.named = append(b.named, s.resolve(path))
		} else if root = s.resolve(root); !slices.Contains(b.repositories, root) {
			b.repositories = append(b.repositories, root)
		}
	}
	return b
}

// GitRoot returns the top of the Git work tree that a path belongs to.
func (s *Snapshot) GitRoot(path string) (root string, found bool) {
	for folder := range Upward(path) {
		if s.IsGitRoot(folder) {
			return folder, true
		}
	}
	return "", false
}

// resolve returns a clean path without its links, as far as it exists.
func (s *store) resolve(clean string) string {
	if !isOnDisk(clean) || clean == "." || path.Base(clean) == ".." || path.Dir(clean) == clean {
		return clean
	}
	// Each folder is resolved once, which leaves one system call for each file.
	resolved, _ := s.resolved.Get(clean, func() (string, error) {
		return s.follow(Join(s.resolve(path.Dir(clean)), path.Base(clean))), nil
	})
	return resolved
}

func isOnDisk(clean string) bool { return clean != Stdin && clean != CommandLine && !IsStream(clean) }

// inRepository leaves out the folder .git, where a CI job keeps its token.
func (b *boundary) inRepository(resolved string) bool {
	return slices.ContainsFunc(b.repositories, func(root string) bool {
		return Within(resolved, root) && !Within(resolved, Join(root, ".git"))
	})
}

// OwnPath returns the one name that helmvet has for a file: its path without
// links. A file elsewhere on the machine keeps the name that it was given.
func (s *Snapshot) OwnPath(name string) string {
	name = Clean(name)
	if resolved := s.resolve(name); resolved != name && (Within(resolved, ".") || s.inRepository(resolved)) {
		return resolved
	}
	return name
}

// IsForeign reports whether a file lies outside the repository, and the user
// has not named it. Nothing of such a file may be shown.
func (s *Snapshot) IsForeign(name string) bool {
	resolved := s.resolve(Clean(name))
	if len(s.repositories) == 0 || !isOnDisk(resolved) || s.inRepository(resolved) {
		return false
	}
	isNamed := slices.ContainsFunc(s.named, func(named string) bool { return Within(resolved, named) })
	return !isNamed && s.Exists(resolved)
}

// LeadsOut reports whether a path in the repository is a link to a foreign file.
func (s *Snapshot) LeadsOut(name string) bool {
	return s.inRepository(Clean(name)) && s.IsForeign(name)
}

// Editable returns nil if a fix may change a file, and otherwise why not.
func (s *Snapshot) Editable(file *text.File) error {
	if file.Path == CommandLine {
		return nil
	}
	info, _ := s.Stat(file.Path)
	switch {
	case !isOnDisk(file.Path):
		return errors.New("it is not a file")
	case s.IsForeign(file.Path), s.worksInRepository && !s.inRepository(s.resolve(file.Path)):
		return errors.New("it is outside the repository")
	case text.IsEncrypted(file.Content):
		// SOPS signs the clear values too.
		return errors.New("SOPS would no longer decrypt it")
	case info == nil:
		return nil // An editor has yet to save it.
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	case hasHardLinks(info):
		return errors.New("it has hard links")
	}
	return nil
}
