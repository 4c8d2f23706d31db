package check

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A selection is the paths that the user asked about. The nil selection holds everything.
type selection struct {
	folders []string
	files   map[string]bool
}

func (r *run) selection(inv *inventory) *selection {
	if r.target.release != nil {
		return nil
	}
	s := &selection{files: map[string]bool{}}
	for _, path := range r.target.paths {
		if r.inspector.Snapshot.IsFolder(path) {
			s.folders = append(s.folders, path)
		} else if !inv.excluded(path) {
			s.files[path] = true
		}
	}
	return s
}

func (s *selection) holds(file string) bool {
	return s == nil || s.files[file] || slices.ContainsFunc(s.folders, func(folder string) bool { return workspace.Within(file, folder) })
}

// selects reports whether a release reads any of the paths.
func (s *selection) selects(found *member) bool {
	if s == nil || slices.ContainsFunc(found.reads, s.holds) || slices.ContainsFunc(found.charts, s.holds) {
		return true
	}
	for _, dir := range found.charts {
		for file := range s.files {
			if workspace.Within(file, dir) && isPartOfChart(strings.TrimPrefix(file, dir+"/")) {
				return true
			}
		}
		if slices.ContainsFunc(s.folders, func(folder string) bool { return workspace.Within(folder, dir) }) {
			return true
		}
	}
	return false
}

// isPartOfChart leaves out the files in a chart's folder that are there for
// people or for other releases. Templates can read any other with .Files.
func isPartOfChart(file string) bool {
	isValues := !strings.Contains(file, "/") && strings.HasPrefix(file, "values-")
	return !isValues && !strings.HasPrefix(file, "ci/") && !strings.HasSuffix(file, ".md")
}
