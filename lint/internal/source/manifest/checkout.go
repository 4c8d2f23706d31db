package manifest

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// A Checkout is a repository as a GitOps tool would clone it. It is safe for
// concurrent use.
type Checkout struct {
	*source.Repository
	// Manifests are the YAML and JSON files, apart from the templates of charts.
	Manifests []string

	remotes func() []string
	parsed  *once.Map[*text.File, []*Value, *problem.Problem]
	// amongOthers is explained at [Checkout.For].
	amongOthers bool
}

// Open returns the checkout of a repository.
func Open(repository *source.Repository) *Checkout {
	c := &Checkout{Repository: repository, parsed: &once.Map[*text.File, []*Value, *problem.Problem]{}}
	c.remotes = sync.OnceValue(func() []string { return c.Snapshot.Remotes(c.Root) })
	for _, file := range repository.Files {
		if ext := path.Ext(file); (ext == ".yaml" || ext == ".yml" || ext == ".json") && !c.isTemplate(file) {
			c.Manifests = append(c.Manifests, file)
		}
	}
	return c
}

func (c *Checkout) isTemplate(file string) bool {
	for strings.Contains(file, "templates/") {
		if file = path.Dir(file); path.Base(file) == "templates" && c.Has(path.Join(path.Dir(file), "Chart.yaml")) {
			return true
		}
	}
	return false
}

// Has reports whether a clean path is among the repository's files.
func (c *Checkout) Has(file string) bool {
	_, found := slices.BinarySearch(c.Files, file)
	return found
}

// Mentioning returns the manifests that hold all the words of one of the lists.
// It parses nothing.
func (c *Checkout) Mentioning(lists ...[]string) []string {
	var found []string
	for _, name := range c.Manifests {
		file, err := c.Snapshot.Read(name)
		if err != nil {
			continue // Nothing says that it is the tool's file.
		}
		lacks := func(word string) bool { return !strings.Contains(file.Content, word) }
		if slices.ContainsFunc(lists, func(words []string) bool { return !slices.ContainsFunc(words, lacks) }) {
			found = append(found, name)
		}
	}
	return found
}

// Parse is like the function [Parse], but parses each file once.
func (c *Checkout) Parse(file *text.File) ([]*Value, *problem.Problem) {
	return c.parsed.Get(file, func() ([]*Value, *problem.Problem) { return Parse(file.Text()) })
}

// Resolve returns the clean path of a name that is relative to dir, or to the
// root if it starts with a slash. It reports false if the name leaves the checkout.
func (c *Checkout) Resolve(dir, name string) (string, bool) {
	if strings.HasPrefix(name, "/") {
		dir = c.Root
	}
	resolved := workspace.Join(dir, strings.TrimLeft(name, "/"))
	return resolved, workspace.Within(resolved, c.Root)
}

// IsChart reports whether a clean path is the folder or the archive of a chart.
func (c *Checkout) IsChart(name string) bool {
	_, err := c.Snapshot.Read(path.Join(name, "Chart.yaml"))
	return err == nil || strings.HasSuffix(name, ".tgz") && c.Has(name)
}

// Beneath returns those of the sorted files that lie beneath dir.
func Beneath(files []string, dir string) []string {
	if path.Base(dir) == "." || path.Base(dir) == ".." {
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !workspace.Within(file, dir) })
	}
	start, _ := slices.BinarySearch(files, dir+"/")
	end, _ := slices.BinarySearch(files, dir+"0") // In ASCII, 0 follows the slash.
	return files[start:end]
}
