package fleet

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// A Selection is the part of a fleet that the user asked about.
type Selection struct {
	Releases []*Release
	// Folders are those among the user's paths.
	Folders []string

	everything bool
	files      map[string]bool
	// configs are the configuration files of its releases.
	configs []string
}

// Select returns the releases that read any of the paths of the search, or any of some more.
func (f *Fleet) Select(more ...string) *Selection {
	s := &Selection{everything: f.search.CommandLine != nil, files: map[string]bool{}}
	for _, path := range slices.Concat(f.search.Paths, more) {
		own := f.Snapshot.OwnPath(path)
		if f.Snapshot.IsFolder(path) {
			s.Folders = append(s.Folders, slices.Compact([]string{path, own})...)
		} else if !f.search.Config.Excludes(path, false) {
			s.files[path], s.files[own] = true, true
		}
	}
	for _, r := range f.Releases {
		configs := f.search.Config.Of(r.Spec).Paths
		isConfigured := slices.ContainsFunc(configs, func(file string) bool { return s.files[file] })
		if s.everything || slices.ContainsFunc(r.Reads, s.Holds) || isConfigured || s.touchesCharts(r) {
			s.Releases, s.configs = append(s.Releases, r), append(s.configs, configs...)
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
	return p.At.File == nil || s.Holds(p.At.File.Path) || slices.ContainsFunc(u.Files, s.Holds) ||
		slices.Contains(s.configs, p.At.File.Path)
}

// touchesCharts counts the charts of a release's parents too, which print its values.
func (s *Selection) touchesCharts(r *Release) bool {
	for member := range r.Lineage() {
		for file := range s.files {
			if member.HasInChart(file) {
				return true
			}
		}
		if slices.ContainsFunc(member.chartPaths, s.meets) {
			return true
		}
	}
	return false
}

// meets reports whether the user asked about a folder, or about one within it.
func (s *Selection) meets(dir string) bool {
	return s.Holds(dir) ||
		slices.ContainsFunc(s.Folders, func(folder string) bool { return workspace.Within(folder, dir) })
}
