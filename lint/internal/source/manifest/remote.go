package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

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
