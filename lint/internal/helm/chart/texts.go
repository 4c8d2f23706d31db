package chart

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// Texts yields the templates and the defaults in a chart's folder, which is much quicker than loading it.
func Texts(snapshot *workspace.Snapshot, folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// The loader reports what cannot be read.
		_ = fs.WalkDir(snapshot.Folder(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			steps := strings.Split(name, "/")
			switch {
			case err != nil:
				return fs.SkipAll
			case entry.IsDir() && len(steps) == 1 && !slices.Contains([]string{".", "templates", "charts"}, name),
				entry.IsDir() && entry.Name() == "crds":
				return fs.SkipDir
			case !entry.IsDir() && (entry.Name() == "values.yaml" || slices.Contains(steps, "templates")):
				if file, err := snapshot.Read(path.Join(folder, name)); err == nil && !yield(file.Content) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}
