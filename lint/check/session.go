package check

import (
	"context"
	"sync"
	"time"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/editor"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/chartstore"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
)

// A Session keeps charts loaded, and the latest renders, from one call to the
// next, for as long as the files of a chart stay the same. It asks a repository
// again only after some minutes. An editor keeps one alive. The zero Session is ready for concurrent use.
type Session struct {
	// isBrief says that it serves one call, so that no chart can change meanwhile.
	isBrief bool
	setUp   sync.Once
	charts  once.Recent[chartKey, *chart.Chart]
	outputs evaluate.Outputs

	fetchers once.Recent[time.Time, *chartstore.Fetcher]

	guiding sync.Mutex
	// guide is that of the latest cursor, or nil.
	guide  *editor.Guide
	cursor Cursor
}

// How much a session keeps. A large chart takes some tens of MiB, and its
// render about one.
const (
	keptCharts  = 32
	keptOutputs = 16
)

type chartKey struct {
	// name holds the chart's path and what replaces its defaults.
	name  string
	stamp uint64
	// downloads may have brought other dependencies.
	downloads chartstore.Stamp
}

// fetchInterval is how long a session trusts what a repository has answered.
const fetchInterval = 10 * time.Minute

func (s *Session) fetcher(ctx context.Context) *chartstore.Fetcher {
	if !s.isBrief {
		ctx = context.WithoutCancel(ctx)
	}
	fetcher, _ := s.fetchers.Get(time.Now().Truncate(fetchInterval), func() (*chartstore.Fetcher, error) {
		return &chartstore.Fetcher{Context: ctx}, nil
	})
	return fetcher
}

// Run is [Session.Run] in a session of its own.
func Run(ctx context.Context, options Options) (*Result, error) {
	return (&Session{isBrief: true}).Run(ctx, options)
}
