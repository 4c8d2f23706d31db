package fleet

import (
	"maps"
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// defaults returns a unit for the values.yaml of each chart of the repository that a release has,
// subcharts too. It gives that file, as overrides, to the chart without its defaults.
func (f *Fleet) defaults() (units []source.Unit) {
	root, isInGit := f.Snapshot.GitRoot(f.search.Folder(f.Snapshot))
	if !isInGit {
		root = "."
	}
	folders := map[string]bool{}
	var add func(folder string)
	add = func(folder string) {
		if folders[folder] || !workspace.Within(folder, root) || !chart.ReadMetadata(f.Snapshot, folder).IsTeamsOwn() {
			return
		}
		folders[folder] = true
		subcharts, _ := f.Snapshot.ReadDir(path.Join(folder, "charts")) // Most charts have no such folder.
		for _, entry := range subcharts {
			add(f.Snapshot.OwnPath(path.Join(folder, "charts", entry.Name())))
		}
	}
	for _, r := range f.Releases {
		if r.Chart.Path != "" && r.Chart.ValuesFiles == nil && !r.Unchecked {
			add(f.Snapshot.OwnPath(r.Chart.Path))
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		units = append(units, func(snapshot *workspace.Snapshot) source.Found {
			file, err := snapshot.Read(path.Join(folder, "values.yaml"))
			if err != nil || f.search.Config.Excludes(file.Path, false) {
				return source.Found{}
			}
			spec := &release.Spec{
				At: text.Place{Span: file.Line(1)}, Chart: release.Chart{Path: folder, WithoutDefaults: true},
				SkipSchema: true, Guessed: true, IsDefaults: true,
			}
			source.AddValuesFile(snapshot, spec, ".", text.Computed(file.Path, spec.At))
			return source.Found{Releases: []*release.Spec{spec}}
		})
	}
	return units
}
