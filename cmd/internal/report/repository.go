package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"

	"github.com/helmvet/helmvet/lint"
)

// A Repository places findings for CI services, which want a file for each,
// named from the top of the repository.
type Repository struct {
	// Folder leads from the top to the working folder.
	Folder string
	// CommandFile stands in for the command line, and for nowhere. It is named
	// from the top.
	CommandFile string
}

// Path names a file from the top, given its name from the working folder.
func (r Repository) Path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return path.Join(r.Folder, file)
}

// locate returns a location that has a file and a line.
func (r Repository) locate(l lint.Location) lint.Location {
	if l.File == "" {
		return lint.Location{File: cmp.Or(r.CommandFile, r.Path(".")), Line: 1}
	}
	l.File, l.Line = r.Path(l.File), max(l.Line, 1)
	return l
}

// fingerprints tells findings apart in a way that survives moved lines and
// reworded messages, so that a service does not take old findings for new.
func (r Repository) fingerprints(findings []lint.Finding) []string {
	seen := map[string]int{}
	return convert(findings, func(f lint.Finding) string {
		identity := fmt.Sprintf("%q %q %q", f.Rule, r.locate(f.Location).File, f.Key)
		seen[identity]++
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %d", identity, seen[identity])))
	})
}
