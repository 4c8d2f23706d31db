package printed

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// signs are words of which each Application and HelmRelease has one, each with what
// has to follow it. In the schema of a CRD, repoURL has no value.
var signs = map[string]*regexp.Regexp{
	"repoURL":                 regexp.MustCompile(`^["']?[ \t]*[:=][ \t]*\S`),
	"helm.toolkit.fluxcd.io/": regexp.MustCompile(`^v`),
}

// Mentions reports whether values or a template may lead to an Application or a
// HelmRelease. It spares all other releases a render before they are selected.
func Mentions(content string) bool {
	for sign, follows := range signs {
		for before, after, found := strings.Cut(content, sign); found; before, after, found = strings.Cut(after, sign) {
			isComment := strings.HasPrefix(strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]), "#")
			if !isComment && follows.MatchString(after) {
				return true
			}
		}
	}
	return false
}

// ChartMentions is [Mentions] for the templates and defaults in a chart's folder.
func ChartMentions(snapshot *workspace.Snapshot, folder string) (mentions bool) {
	// The loader reports what cannot be read.
	_ = fs.WalkDir(snapshot.Folder(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		steps := strings.Split(name, "/")
		switch {
		case err != nil || mentions:
			return fs.SkipAll
		case entry.IsDir() && len(steps) == 1 && !slices.Contains([]string{".", "templates", "charts"}, name),
			entry.IsDir() && entry.Name() == "crds":
			return fs.SkipDir
		case !entry.IsDir() && (entry.Name() == "values.yaml" || slices.Contains(steps, "templates")):
			file, err := snapshot.Read(path.Join(folder, name))
			mentions = err == nil && Mentions(file.Content)
		}
		return nil
	})
	return mentions
}
