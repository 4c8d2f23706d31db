// Package source is the seam between deploy tools and the rest of helmvet.
//
// Each package beneath it knows one tool: it turns that tool's files into
// releases, with the tool's precedence and escaping already applied. Nothing
// downstream knows which tool a release came from.
package source

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A Finder picks the files of one tool out of a repository.
type Finder func(*Repository) []Unit

// A Repository is what a Finder may search.
type Repository struct {
	// Root is the top folder, as a clean path.
	Root string
	// Files are the clean paths of all files beneath Root that are neither
	// ignored nor excluded, sorted.
	Files []string
	// Named are the files and folders that the user asked about. Files among
	// them are in Files too.
	Named    []string
	Snapshot *workspace.Snapshot
	// Ignored reports whether Git would ignore a clean path, which need not exist.
	Ignored func(path string) bool
	// IsLinked reports whether a symbolic link in the repository leads to a file.
	IsLinked func(path string) bool

	// At returns the repository as it was at a revision.
	At func(revision string) (*workspace.Snapshot, error)
	// Vars and VarFiles are the arguments of --var and --var-file.
	Vars, VarFiles []string
}

// FromRoot returns the name that Git has for a clean path in the repository.
func (r *Repository) FromRoot(name string) string {
	if rest, found := strings.CutPrefix(name, r.Root+"/"); r.Root == "." || found && !strings.HasPrefix(r.Root, "..") {
		return rest
	}
	// Two absolute paths always have one.
	relative, _ := filepath.Rel(workspace.Absolute(r.Root), workspace.Absolute(name))
	return filepath.ToSlash(relative)
}

// A Unit reads the smallest group of files that makes sense alone, such as a
// Terraform root module. To check a fix, the driver calls it again on an
// edited workspace, so it must read through the snapshot, give the same releases in the
// same order for the same text, and be safe for concurrent calls.
type Unit func(snapshot *workspace.Snapshot) Found

// Reporting returns the unit that holds only some problems.
func Reporting(problems ...problem.Problem) Unit {
	return func(*workspace.Snapshot) Found { return Found{Problems: slices.Clone(problems)} }
}

// Found is what a Unit holds.
type Found struct {
	Releases []*release.Spec
	// Uninstalled are the releases that the tool is told to remove. They have only their names.
	Uninstalled []*release.Spec
	Manifests   []Manifests
	// Problems concern the tool or its files rather than one release.
	Problems []problem.Problem
	// Files are the clean paths that every release of the unit depends on.
	Files []string
	// Secrets are texts that the tool treats as sensitive. Neither they nor
	// fragments of them are ever shown.
	Secrets []text.Text
}

// Manifests are plain objects that a cluster is given beside its releases.
type Manifests struct {
	// Cluster is that of a [release.Spec]. Namespace is for the objects that name none.
	Cluster, Namespace string
	// All yields each object after its file. It may take a build.
	All iter.Seq2[string, map[string]any]
}
