package printed

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// signs are what no Application and no HelmRelease does without, each with what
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
func ChartMentions(snapshot *workspace.Snapshot, folder string) bool {
	var search func(dir string, inTemplates bool) bool
	search = func(dir string, inTemplates bool) bool {
		entries, _ := snapshot.List(dir) // The loader reports what cannot be read.
		return slices.ContainsFunc(entries, func(entry workspace.Entry) bool {
			switch name := entry.Name(); {
			case entry.IsDir():
				matters := name == "templates" || name == "charts" || dir != folder && name != "crds"
				return matters && !entry.IsLink && search(path.Join(dir, name), inTemplates || name == "templates")
			case inTemplates || name == "values.yaml":
				stored, err := entry.Bytes(workspace.MaxFileSize)
				return err == nil && Mentions(string(stored))
			}
			return false
		})
	}
	return search(folder, false)
}
