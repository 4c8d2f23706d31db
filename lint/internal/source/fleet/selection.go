package fleet

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
)

// A Selection is the part of a fleet that the user asked about.
type Selection struct {
	Releases []*Release
	// Folders are those among the user's paths.
	Folders []string

	everything bool
	files      map[string]bool
}

// Select returns the releases that read any of the paths of the search.
func (f *Fleet) Select() *Selection {
	s := &Selection{everything: f.search.CommandLine != nil, files: map[string]bool{}}
	for _, path := range f.search.Paths {
		own := f.Snapshot.OwnPath(path)
		if f.Snapshot.IsFolder(path) {
			s.Folders = append(s.Folders, slices.Compact([]string{path, own})...)
		} else if !f.search.scanner.Excludes(path) {
			s.files[path], s.files[own] = true, true
		}
	}
	for _, r := range f.Releases {
		if s.everything || slices.ContainsFunc(r.Reads, s.Holds) || s.touchesCharts(r) {
			s.Releases = append(s.Releases, r)
		}
	}
	return s
}

// Holds reports whether the user asked about a file.
func (s *Selection) Holds(file string) bool {
	return s.everything || s.files[file] ||
		slices.ContainsFunc(s.Folders, func(folder string) bool { return workspace.Within(file, folder) })
}

// Concerns reports whether the user asked about a problem of a unit.
func (s *Selection) Concerns(u *Unit, p problem.Problem) bool {
	return p.At.File == nil || s.Holds(p.At.File.Path) || slices.ContainsFunc(u.Files, s.Holds)
}

// touchesCharts counts the charts of a release's parents too, which print its values.
func (s *Selection) touchesCharts(r *Release) bool {
	for member := range r.Lineage() {
		if slices.ContainsFunc(member.chartPaths, s.touchesChart) {
			return true
		}
	}
	return false
}

func (s *Selection) touchesChart(chartPath string) bool {
	for file := range s.files {
		if chart.Holds(chartPath, file) {
			return true
		}
	}
	return s.Holds(chartPath) ||
		slices.ContainsFunc(s.Folders, func(folder string) bool { return workspace.Within(folder, chartPath) })
}
