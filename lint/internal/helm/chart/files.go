package chart

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// Folders returns a local chart's path, and those of the folders in the
// repository that it may take dependencies from.
func (l Loader) Folders(chartPath string) []string {
	folders := []string{chartPath}
	for i := 0; i < len(folders); i++ {
		for _, declared := range ReadMetadata(l.Snapshot, folders[i]).Dependencies {
			folder, linked := strings.CutPrefix(declared.Repository, "file://")
			switch {
			case linked:
				folder = workspace.Join(folders[i], folder)
			case l.Snapshot.Exists(path.Join(folders[i], "charts", declared.Name)):
				continue
			default:
				folder = l.nearby(folders[i], declared)
			}
			if folder != "" && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Holds reports whether a file is part of the chart in a folder. That leaves out
// what is there for people or for other releases. Templates can read any other
// file with .Files.
func Holds(folder, file string) bool {
	name := strings.TrimPrefix(file, folder+"/")
	isValues := !strings.Contains(name, "/") && strings.HasPrefix(name, "values-")
	return workspace.Within(file, folder) && !isValues && !strings.HasPrefix(name, "ci/") &&
		!strings.HasSuffix(name, ".md")
}

var stampSeed = maphash.MakeSeed()

// Stamp returns a number that changes when a file of the chart does.
func (l Loader) Stamp(chartPath string) uint64 {
	snapshot := l.Snapshot
	var hash maphash.Hash
	hash.SetSeed(stampSeed)
	add := func(file string) {
		if info, err := snapshot.Stat(file); err == nil {
			fmt.Fprintln(&hash, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	add(chartPath)
	for _, folder := range l.Folders(chartPath) {
		// What cannot be read is left out of the stamp, and the loader reports it.
		_ = fs.WalkDir(snapshot.Folder(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
			if name == ".git" {
				return fs.SkipDir
			}
			file := path.Join(folder, name)
			if unsaved := snapshot.Overlay()[snapshot.OwnPath(file)]; unsaved != nil && Holds(folder, file) {
				hash.WriteString(unsaved.Content)
			}
			add(file)
			return nil
		})
	}
	return hash.Sum64()
}
