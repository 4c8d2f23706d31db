package chart

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"regexp"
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
			folder := linkedFolder(declared, folders[i])
			if folder == "" && !l.Snapshot.Exists(path.Join(folders[i], "charts", declared.Name)) {
				folder = l.Nearby(l.Snapshot, folders[i], declared)
			}
			if folder != "" && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Holds reports whether a file is part of the chart in a folder. What is there for
// people or for other releases counts only if a template may read it with .Files.
func Holds(snapshot *workspace.Snapshot, folder, file string) bool {
	name := strings.TrimPrefix(file, folder+"/")
	isValues := !strings.Contains(name, "/") && strings.HasPrefix(name, "values-")
	isAside := isValues || strings.HasPrefix(name, "ci/") || strings.HasSuffix(name, ".md")
	return workspace.Within(file, folder) && (!isAside || mayRead(snapshot, folder, name))
}

// writtenStart matches as much of the start of a name as is written out, as in printf "pages/%s.md".
const writtenStart = ` +\(?(?:printf +)?"([^"*?%\[{]*)`

// filesUse matches a use of .Files, with the start of a name or with a variable.
var filesUse = regexp.MustCompile(`\.Files\b(?:\.\w+(?:` + writtenStart + `| +(\$\w+)[ })]))?`)

// startsIn returns how each name that a template gives to .Files starts. That is "" where it is not known.
func startsIn(template string) (starts []string) {
	for _, use := range filesUse.FindAllStringSubmatch(template, -1) {
		assignments := [][]string{use}
		if variable := regexp.QuoteMeta(use[2]); variable != "" && regexp.MustCompile(variable+` *:=`).MatchString(template) {
			assignments = regexp.MustCompile(variable+` *:?=(?:`+writtenStart+`)?`).FindAllStringSubmatch(template, -1)
		}
		for _, match := range assignments {
			starts = append(starts, match[1])
		}
	}
	return starts
}

// mayRead reports whether the text of the chart in a folder, or that of a subchart, may give a name to .Files.
func mayRead(snapshot *workspace.Snapshot, folder, name string) (may bool) {
	// What cannot be read prints nothing, and the loader reports it.
	_ = fs.WalkDir(snapshot.Folder(folder), ".", func(inner string, _ fs.DirEntry, _ error) error {
		if !strings.Contains(inner, "templates/") && path.Base(inner) != "values.yaml" {
			return nil
		}
		owner, _, _ := strings.Cut(strings.TrimSuffix(inner, "values.yaml"), "templates/")
		if file, err := snapshot.Read(path.Join(folder, inner)); err == nil {
			for _, start := range startsIn(file.Content) {
				may = may || strings.HasPrefix(name, start) || strings.HasPrefix(name, owner+start)
			}
		}
		return nil
	})
	return may
}

var stampSeed = maphash.MakeSeed()

// Stamp returns a number that changes when a file of the chart does. Like the loader it follows
// links, and stops at what cannot be read, such as links in a circle.
func (l Loader) Stamp(chartPath string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(stampSeed)
	var add func(folder, file string) bool
	add = func(folder, file string) bool {
		info, err := l.Snapshot.Stat(file)
		if err != nil {
			return false
		}
		fmt.Fprintln(&hash, file, info.Size(), info.ModTime().UnixNano())
		if unsaved := l.Snapshot.Overlay()[l.Snapshot.OwnPath(file)]; unsaved != nil && Holds(l.Snapshot, folder, file) {
			hash.WriteString(unsaved.Content)
		}
		if !info.IsDir() || l.Snapshot.LeadsOut(file) && file != folder {
			return true
		}
		entries, _ := l.Snapshot.ReadDir(file)
		return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return entry.Name() != ".git" && !add(folder, path.Join(file, entry.Name()))
		})
	}
	for _, folder := range l.Folders(chartPath) {
		add(folder, folder)
	}
	return hash.Sum64()
}
