package manifest

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Checkout is a repository as a GitOps tool would clone it. It is safe for
// concurrent use.
type Checkout struct {
	*source.Repository
	// Manifests are the YAML and JSON files, apart from the templates of charts.
	Manifests []string

	remotes func() []string
	parsed  sync.Map // *text.File → func() ([]*Value, *problem.Problem)
}

// Open returns the checkout of a repository.
func Open(repository *source.Repository) *Checkout {
	c := &Checkout{Repository: repository}
	c.remotes = sync.OnceValue(c.readRemotes)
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
		file, err := c.FS.Read(name)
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
	parse, _ := c.parsed.LoadOrStore(file, sync.OnceValues(func() ([]*Value, *problem.Problem) { return Parse(file.Text()) }))
	return parse.(func() ([]*Value, *problem.Problem))() //nolint:forcetypeassert // Nothing else is stored.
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
	_, err := c.FS.Read(path.Join(name, "Chart.yaml"))
	return err == nil || strings.HasSuffix(name, ".tgz") && c.Has(name)
}

// MayBe reports whether a Git URL may name this repository: one of its remotes
// has the same name, as a fork or a mirror would, or it has no remote to tell by.
func (c *Checkout) MayBe(url string) bool {
	return len(c.remotes()) == 0 || slices.ContainsFunc(c.remotes(), func(remote string) bool {
		return path.Base(hostAndPath(remote)) == path.Base(hostAndPath(url))
	})
}

// Lacks reports whether a clean path that is not here is also missing from a
// revision of the repository at url. In doubt, it says no.
func (c *Checkout) Lacks(name, url, revision string) bool {
	if !slices.Contains([]string{"", "HEAD", "main", "master"}, revision) || strings.Contains(name, text.StandIn) {
		return false
	}
	if len(c.remotes()) > 0 {
		return slices.ContainsFunc(c.remotes(), func(remote string) bool { return hostAndPath(remote) == hostAndPath(url) })
	}
	dir := path.Dir(name)
	return dir != c.Root && len(Beneath(c.Files, dir)) > 0
}

// ChartIn returns the chart at a path of a Git repository.
func (c *Checkout) ChartIn(url, revision string, name *Value) source.Chart {
	local, inside := c.Resolve(c.Root, name.String())
	if inside && (c.IsChart(local) || c.Lacks(local, url, revision)) {
		return source.Chart{Path: local, At: name.Place()}
	}
	chart := source.Chart{Git: true, Repository: url, Name: path.Base(name.String()), At: name.Place()}
	if chart.Name == "." || chart.Name == "/" {
		chart.Name = path.Base(hostAndPath(url))
	}
	return chart
}

func (c *Checkout) readRemotes() []string {
	config, err := c.FS.Read(path.Join(c.Root, ".git", "config"))
	if err != nil {
		return nil
	}
	var urls []string
	for _, match := range regexp.MustCompile(`(?m)^\[remote [^\[]*?^\s*url\s*=\s*(\S+)`).FindAllStringSubmatch(config.Content, -1) {
		urls = append(urls, match[1])
	}
	return urls
}

// hostAndPath returns what is left of a Git URL without the way to connect.
func hostAndPath(url string) string {
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	}
	url = strings.Replace(url[strings.LastIndex(url, "@")+1:], ":", "/", 1)
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git"))
}

// Beneath returns those of the sorted files that lie beneath dir.
func Beneath(files []string, dir string) []string {
	if path.Base(dir) == "." || path.Base(dir) == ".." {
		return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !workspace.Within(file, dir) })
	}
	start, _ := slices.BinarySearch(files, dir+"/")
	end := start
	for end < len(files) && strings.HasPrefix(files[end], dir+"/") {
		end++
	}
	return files[start:end]
}

// FromRoot returns the name that Git has for a clean path in the checkout.
func (c *Checkout) FromRoot(name string) string {
	if rest, found := strings.CutPrefix(name, c.Root+"/"); c.Root == "." || found && !strings.HasPrefix(c.Root, "..") {
		return rest
	}
	root, _ := filepath.Abs(c.Root) // Only a working folder that is gone can make these fail.
	file, _ := filepath.Abs(name)
	relative, _ := filepath.Rel(root, file)
	return filepath.ToSlash(relative)
}
