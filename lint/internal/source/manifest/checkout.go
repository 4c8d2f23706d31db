package manifest

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// A Checkout is a repository as a GitOps tool would clone it. It is safe for
// concurrent use.
type Checkout struct {
	*source.Repository
	// Manifests are the YAML and JSON files, apart from the templates of charts.
	Manifests []string

	remotes   func() []string
	parsed    *once.Map[*text.File, []*Value, *problem.Problem]
	installed *once.Map[*Installer, []installation, error]
	// amongOthers is explained at [Checkout.For].
	amongOthers bool
}

// Open returns the checkout of a repository.
func Open(repository *source.Repository) *Checkout {
	c := &Checkout{Repository: repository, parsed: &once.Map[*text.File, []*Value, *problem.Problem]{}}
	c.installed = &once.Map[*Installer, []installation, error]{}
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

// Mentioning returns the manifests that hold all of some words. It parses nothing.
func (c *Checkout) Mentioning(words ...string) []string {
	return slices.DeleteFunc(slices.Clone(c.Manifests), func(name string) bool {
		file, err := c.Snapshot.Read(name)
		lacks := func(word string) bool { return !strings.Contains(file.Content, word) }
		return err != nil || slices.ContainsFunc(words, lacks) // Nothing says that an unreadable file is the tool's.
	})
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
func (c *Checkout) ChartIn(url, revision string, name *Value) release.Chart {
	local, inside := c.Resolve(c.Root, name.String())
	switch isChart := inside && c.IsChart(local); {
	case isChart && c.isMeant(local, url), inside && !isChart && c.Lacks(local, url, revision):
		return release.Chart{Path: local, At: name.Place()}
	}
	remote := release.Chart{Git: true, Repository: url, Name: path.Base(name.String()), At: name.Place()}
	if remote.Name == "." || remote.Name == "/" {
		remote.Name = path.Base(hostAndPath(url))
	}
	return remote
}

// isMeant reports whether a chart that is here is the one at the same path of the repository at url.
// That holds if the URL may be this repository's, or if the path ends in the chart's name. A path
// such as ./chart proves nothing, since any repository may have it.
func (c *Checkout) isMeant(local, url string) bool {
	if isAmbiguous := len(c.remotes()) == 0 && c.amongOthers; c.MayBe(url) && !isAmbiguous {
		return true
	}
	isNamedForChart := local != c.Root && path.Base(local) == chart.ReadMetadata(c.Snapshot, local).Name
	return isNamedForChart || strings.HasSuffix(local, ".tgz")
}

// For returns the checkout for reading some objects. If they take charts from
// several Git repositories, a URL is not this one merely for want of a remote.
func (c *Checkout) For(objects []*Value) *Checkout {
	urls := map[string]bool{}
	for _, object := range objects {
		spec := object.Get("spec")
		if object.Kind() == "GitRepository" {
			urls[hostAndPath(spec.Get("url").String())] = true
		}
		for _, source := range append(slices.Clip(spec.Get("sources").Items()), spec.Get("source")) {
			if source.Get("path") != nil {
				urls[hostAndPath(source.Get("repoURL").String())] = true
			}
		}
	}
	own := *c
	own.amongOthers = len(urls) > 1
	return &own
}

// hostAndPath returns what is left of a Git URL without the way to connect.
func hostAndPath(url string) string {
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	}
	url = strings.Replace(url[strings.LastIndex(url, "@")+1:], ":", "/", 1)
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git"))
}

// A View is a checkout as it is in one snapshot. It notes the files that it reads, and is not safe for concurrent use.
type View struct {
	*Checkout
	Snapshot *workspace.Snapshot
	Inputs   Inputs
}

// In returns a new view.
func (c *Checkout) In(snapshot *workspace.Snapshot) View { return View{c, snapshot, Inputs{}} }

// Read reads a file that is named at a place, or else found by a search.
func (v View) Read(name string, namedAt text.Place) (*text.File, *problem.Problem) {
	file, err := v.Inputs.Read(v.Snapshot, name)
	if err == nil {
		return file, nil
	}
	namedAt.Span = cmp.Or(namedAt.Span, (&text.File{Path: name}).Span(0, 0))
	if errors.Is(err, fs.ErrNotExist) && v.Ignored(name) {
		return nil, problem.Skipped(namedAt, "%s is not in the checkout and Git ignores it, so its content went unchecked", name)
	}
	return nil, problem.Unreadable(namedAt, name, err)
}

// Parse returns the documents of a file. All views share the result for one text.
func (v View) Parse(name string, namedAt text.Place) ([]*Value, *problem.Problem) {
	file, failure := v.Read(name, namedAt)
	if failure != nil {
		return nil, failure
	}
	return v.parsed.Get(file, func() ([]*Value, *problem.Problem) { return Parse(file.Text()) })
}

// Inputs holds the files that a computation read, by path. One that could not
// be read is nil.
type Inputs map[string]*text.File

// Read reads a file, and notes it under both the given name and its own.
func (in Inputs) Read(snapshot *workspace.Snapshot, name string) (*text.File, error) {
	file, err := snapshot.Read(name)
	in[name], in[snapshot.OwnPath(name)] = file, file
	return file, err
}

// ChangedIn reports whether a snapshot has another text for one of the files.
func (in Inputs) ChangedIn(snapshot *workspace.Snapshot) bool {
	fewer, more := map[string]*text.File(in), snapshot.Overlay()
	if len(more) < len(fewer) {
		fewer, more = more, fewer
	}
	for name, file := range fewer {
		if other, ok := more[name]; ok && other != file {
			return true
		}
	}
	return false
}

// Memo shares work among the units that come from one build or one generator.
// The function that it returns gives first while that is current, and otherwise
// computes once for each edited workspace in turn.
func Memo[T any](
	first T, outdated func(*workspace.Snapshot) bool, compute func(*workspace.Snapshot) T,
) func(*workspace.Snapshot) T {
	var latest once.Recent[*workspace.Snapshot, T]
	return func(snapshot *workspace.Snapshot) T {
		if !outdated(snapshot) {
			return first
		}
		result, _ := latest.Get(snapshot, func() (T, error) { return compute(snapshot), nil })
		return result
	}
}
