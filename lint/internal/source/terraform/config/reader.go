package config

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// A Cache keeps files parsed while fixes to others are tried. The zero Cache
// is ready, and safe for concurrent use.
type Cache struct {
	parsed once.Map[*text.File, *Body, *problem.Problem]
}

// A Reader reads one view of the user's files.
type Reader struct {
	Snapshot *workspace.Snapshot
	Cache    *Cache
	// Added holds, by a module's folder, the files that join it or take the place
	// of its own of the same name, and Generated the text of those that are not stored.
	Added     map[string][]string
	Generated map[string]text.Text
	// Problems concern the files that were read, and Files are their paths.
	Problems []problem.Problem
	Files    []string
	// Uninstalled are the calls of remote modules that are not on this machine.
	Uninstalled []*Block
}

// Text returns the content of a file. What `terraform init` has downloaded is
// not the user's to edit.
func Text(file *text.File) text.Text {
	if IsDownloaded(file.Path) {
		return text.ReadOnly(file.Text())
	}
	return file.Text()
}

// IsDownloaded reports whether a path lies in one of Terraform's or Terragrunt's caches.
func IsDownloaded(path string) bool {
	return strings.Contains("/"+path, "/.terraform/") || strings.Contains("/"+path, "/.terragrunt-cache/")
}

// File parses a file, or records why it cannot and returns nil.
func (r *Reader) File(path string) *Body {
	if content, isGenerated := r.Generated[path]; isGenerated {
		// With a stand-in it may not parse, though the real text would.
		body, failure := parseFile(path, content)
		if failure != nil && !content.IsUnknown() {
			r.Problems = append(r.Problems, *failure)
		}
		return body
	}
	r.Files = append(r.Files, path)
	file, err := r.Snapshot.Read(path)
	if err != nil {
		r.Problems = append(r.Problems, *problem.Unreadable(source.Top(r.Snapshot, path), "the file "+path, err))
		return nil
	}
	body, failure := r.Cache.parsed.Get(file, func() (*Body, *problem.Problem) { return parseFile(path, Text(file)) })
	if failure != nil {
		r.Problems = append(r.Problems, *failure)
	}
	return body
}

// List returns the paths of the files in a folder, sorted. Terraform reads
// them whether or not Git ignores them.
func (r *Reader) List(dir string) []string {
	var paths []string
	entries, _ := r.Snapshot.ReadDir(dir) // The caller reports a module without files.
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	for unsaved := range r.Snapshot.Overlay() {
		if path.Dir(unsaved) == dir {
			paths = append(paths, unsaved)
		}
	}
	for _, added := range r.Added[dir] {
		paths = append(slices.DeleteFunc(paths, func(own string) bool { return path.Base(own) == path.Base(added) }), added)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
