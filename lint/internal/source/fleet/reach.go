package fleet

import (
	"path"
	"regexp"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// These match what an Application or a HelmRelease needs to read a file outside its chart: any file, or one of values.
var (
	readsAnyFile    = regexp.MustCompile(`fileParameters|valuesFrom`)
	readsValuesFile = regexp.MustCompile(`fileParameters|valuesFrom|valueFiles|valuesFiles?|ApplicationSet`)
)

// MayReachFurther reports whether the user's paths may matter to a printed or a guessed release, or decide
// what one is. It goes by the text of the charts and values, and is asked before any parent is rendered.
func (f *Fleet) MayReachFurther() bool {
	selection, reads := f.Select(), readsAnyFile
	if len(selection.Folders) > 0 || slices.ContainsFunc(selection.Releases, f.follower.mayPrint) {
		return true
	}
	for _, name := range f.search.Paths {
		isRead := f.Reads(name)
		for folder := range workspace.Upward(name) {
			if f.Snapshot.Exists(path.Join(folder, "Chart.yaml")) {
				return true
			}
		}
		if !isRead && path.Ext(name) != ".md" {
			return true
		}
		if isRead {
			reads = readsValuesFile
		}
	}
	inValues := func(layer values.Layer) bool { return reads.MatchString(layer.Text.String()) }
	inFile := func(name string) bool {
		file, err := f.Snapshot.Read(name)
		return err == nil && reads.MatchString(file.Content)
	}
	return slices.ContainsFunc(f.Releases, func(r *Release) bool {
		return f.follower.mayPrint(r) && slices.ContainsFunc(r.Layers, inValues)
	}) || slices.ContainsFunc(f.Files(), func(name string) bool {
		return path.Base(name) == "Chart.yaml" && f.follower.chartMayPrint(path.Dir(name)) &&
			slices.ContainsFunc(manifest.Beneath(f.Files(), path.Dir(name)), inFile)
	})
}
