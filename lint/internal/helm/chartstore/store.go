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
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
)

// A Store is safe for concurrent use. It answers each question once, so it is
// meant to last for one run.
type Store struct {
	// Fetcher is nil unless the network may be used.
	Fetcher *Fetcher
	// Downloading is called from time to time while a chart is waited for, with the
	// bytes that the Fetcher has received in all. Its result is called after each time.
	Downloading func(chart release.Chart, received int64) (done func())

	found   once.Map[request, Found, error]
	answers once.Map[cache, []answer, error]
}

// A Found is a chart on this machine.
type Found struct {
	Path string
	// Doubt, if not empty, says why a deploy may get another chart.
	Doubt string

	version string
}

// Find returns the archive of a remote chart. An error is worded
// for the user, says what to do, and holds no credentials.
func (s *Store) Find(ctx context.Context, chart release.Chart) (Found, error) {
	wanted, err := newRequest(chart)
	if err != nil {
		return Found{}, &findError{chart, err, ErrNoSource}
	}
	found, err := s.found.Get(wanted, func() (Found, error) { return s.find(ctx, chart, wanted) })
	switch {
	case err == nil:
		return found, nil
	case s.Fetcher != nil:
		return Found{}, &findError{chart, err, ErrDownload}
	}
	return Found{}, &findError{chart, err, err}
}

// A Stamp is equal for two stores that are likely to find the same.
type Stamp struct {
	fetcher *Fetcher
	filled  int64
}

// Stamp returns the store's.
func (s *Store) Stamp() Stamp {
	own, _ := openCache()
	if info, err := os.Stat(own.answersPath()); err == nil {
		return Stamp{s.Fetcher, info.ModTime().UnixNano()}
	}
	return Stamp{s.Fetcher, 0}
}

// The kinds of errors.
var (
	// ErrNotFetched is that of a chart which nobody has tried to download.
	ErrNotFetched = errors.New("it is not on this machine; run once with --fetch, " + orMapIt)
	// ErrDownload is that of a download which was tried.
	ErrDownload = errors.New("the download has failed")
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

func (s *Store) find(ctx context.Context, chart release.Chart, wanted request) (Found, error) {
	own, err := openCache()
	if err != nil {
		return Found{}, err
	}
	// Only a digest names the same chart for good. A version may be published again.
	earlier, absence := s.atHand(wanted, own)
	if s.Fetcher == nil || absence == nil && strings.Contains(wanted.version, "sha256:") {
		return earlier, absence
	}
	path, err := s.fetch(ctx, chart, wanted, own)
	switch {
	case err == nil || absence != nil || ctx.Err() != nil:
		return Found{Path: path}, err
	case wanted.isPinned():
		earlier.Doubt = withoutCredentials(fmt.Sprintf("an earlier download of %s was checked, since %v", chart, err))
		return earlier, nil
	}
	return Found{}, fmt.Errorf("%w; without --fetch, version %s is used, which was fetched earlier", err, earlier.version)
}

const progressInterval = 250 * time.Millisecond

// fetch waits for a download. That goes on when the context ends, since an editor's next check needs it too.
func (s *Store) fetch(ctx context.Context, chart release.Chart, wanted request, own cache) (string, error) {
	download := func() (string, error) {
		return s.Fetcher.archives.Get(wanted, func() (string, error) { return s.Fetcher.download(wanted, own) })
	}
	waiting, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		_, _ = download() // The Fetcher keeps the result.
	}()
	for waiting.Err() == nil {
		done := s.Downloading(chart, s.Fetcher.received.Load())
		select {
		case <-waiting.Done():
		case <-time.After(progressInterval):
		}
		done()
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return download()
}

const orMapIt = "or give its path under `charts:` in .helmvet.yaml"

// urlSecrets finds the user and the query of a URL. Either can be a token.
var urlSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://)(?:[^/\s"]*@)?([^?\s"]*)(?:\?[^\s"]*)?`)
})

func withoutCredentials(s string) string { return urlSecrets().ReplaceAllString(s, "$1$2") }
