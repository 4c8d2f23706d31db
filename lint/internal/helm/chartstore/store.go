// Package chartstore finds remote charts on this machine, and downloads them
// when it is allowed to.
//
// It reads Helm's list of repositories, credentials and caches, and writes to
// none of them. Registries are reached with Helm's own client. HTTP
// repositories are not, since Helm's getter package links in all of kubectl,
// which every run would pay for at start-up.
package chartstore

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A Store is safe for concurrent use. It answers each question once, so it is
// meant to last for one run.
type Store struct {
	// Fetch allows the network.
	Fetch bool
	// Downloading, if not nil, is called before the network is used for a
	// chart, and its result afterwards.
	Downloading func(release.Chart) (done func())

	archives once.Map[request, string, error]
	indexes  indexCache
}

// Find returns the path of the archive of a remote chart. An error is worded
// for the user, says what to do, and holds no credentials.
func (s *Store) Find(ctx context.Context, chart release.Chart) (string, error) {
	if strings.Contains(chart.Repository+chart.Name+chart.Version, text.StandIn) {
		return "", errors.New("its repository or version is known only at deploy time")
	}
	wanted, err := newRequest(chart)
	if err != nil {
		return "", &findError{chart, err, ErrNoSource}
	}
	archive, err := s.archives.Get(wanted, func() (string, error) { return s.find(ctx, chart, wanted) })
	if err != nil {
		return "", &findError{chart, err, err}
	}
	return archive, nil
}

// The kinds of errors that say nothing against the chart itself.
var (
	// ErrNotFetched is that of a chart which nobody has tried to download.
	ErrNotFetched = errors.New("it is not on this machine; run once with --fetch, " + orMapIt)
	// ErrNoSource is that of a chart which helmvet does not know how to download.
	ErrNoSource = errors.New("there is no way to download it")
)

type findError struct {
	chart       release.Chart
	cause, kind error
}

func (e *findError) Error() string {
	return withoutCredentials(fmt.Sprintf("the chart %s is not available: %v", e.chart, e.cause))
}

func (e *findError) Unwrap() error { return e.kind }

func (s *Store) find(ctx context.Context, chart release.Chart, wanted request) (string, error) {
	own, err := openCache()
	if err != nil {
		return "", err
	}
	earlier, isCached := own.lookUp(wanted)
	if !s.Fetch || wanted.isPinned() {
		if isCached {
			return own.archivePath(earlier.Digest), nil
		}
		if path, found := s.inHelmCache(wanted); found {
			return path, nil
		}
	}
	if !s.Fetch {
		return "", ErrNotFetched
	}

	if s.Downloading != nil {
		defer s.Downloading(chart)()
	}
	version, archive, err := s.download(ctx, wanted, own)
	switch {
	case err != nil && isCached:
		return "", fmt.Errorf("%w; without --fetch, version %s is used, which was fetched earlier", err, earlier.Version)
	case err != nil:
		return "", err
	}
	path, err := own.add(wanted, version, archive)
	if err != nil {
		return "", fmt.Errorf("it cannot be saved: %w; set %s to a folder that can be written", err, cacheVariable)
	}
	return path, nil
}

const orMapIt = "or give its path under `charts:` in .helmvet.yaml"

// urlSecrets finds the user and the query of a URL. Either can be a token.
var urlSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://)(?:[^/\s"]*@)?([^?\s"]*)(?:\?[^\s"]*)?`)
})

func withoutCredentials(s string) string { return urlSecrets().ReplaceAllString(s, "$1$2") }
