// Package worker runs checks in a child process. A template can loop, recurse
// or allocate without end, and only ending its process stops it.
package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/helmvet/helmvet/lint/check"
)

// The default limits, far above what real charts need.
const (
	DefaultTimeout        = 30 * time.Second
	DefaultMaxMemory Size = 2 << 30
)

const (
	// clockInterval is how often tasks are held against the time limit.
	clockInterval = 100 * time.Millisecond
	// cancelGrace is how long a cancelled run may take to end by itself, which
	// saves the child and the charts that it has loaded.
	cancelGrace = 500 * time.Millisecond
)

// A Worker offers a [check.Session], under limits. A task that
// passes one becomes a finding, and the other tasks still run.
//
// It is safe for concurrent use, and serves one call at a time.
type Worker struct {
	// Timeout is the limit for each task, and MaxMemory for all at once.
	Timeout   time.Duration
	MaxMemory Size
	// LongLived says that the child is to serve many calls, as for an editor.
	LongLived bool

	dir   string
	busy  sync.Mutex
	child *child
}

// In returns a worker with the same limits, and a process of its own that works in a folder.
func (w *Worker) In(dir string) *Worker {
	return &Worker{Timeout: w.Timeout, MaxMemory: w.MaxMemory, LongLived: w.LongLived, dir: dir}
}

// Run is [check.Session.Run].
func (w *Worker) Run(ctx context.Context, options check.Options) (*check.Result, error) {
	return call[*check.Result](ctx, w, "Run", options)
}

// Trace is [check.Session.Trace].
func (w *Worker) Trace(ctx context.Context, options check.Options, key string) ([]check.KeyTrace, error) {
	return call[[]check.KeyTrace](ctx, w, "Trace", options, key)
}

// TraceAt is [check.Session.TraceAt].
func (w *Worker) TraceAt(ctx context.Context, options check.Options, at check.Cursor) ([]check.KeyTrace, error) {
	return call[[]check.KeyTrace](ctx, w, "TraceAt", options, at.File, at.Line, at.Column)
}

// List is [check.Session.List].
func (w *Worker) List(ctx context.Context, options check.Options) (*check.Listing, error) {
	return call[*check.Listing](ctx, w, "List", options)
}

// Values is [check.Session.Values].
func (w *Worker) Values(ctx context.Context, options check.Options, defaults bool) (*check.Values, error) {
	return call[*check.Values](ctx, w, "Values", options, defaults)
}

// Render is [check.Session.Render].
func (w *Worker) Render(ctx context.Context, options check.Options) (*check.Rendering, error) {
	return call[*check.Rendering](ctx, w, "Render", options)
}

// RenderAll is [check.Session.RenderAll].
func (w *Worker) RenderAll(ctx context.Context, options check.Options) (*check.Renderings, error) {
	return call[*check.Renderings](ctx, w, "RenderAll", options)
}

// Changes is [check.Session.Changes].
func (w *Worker) Changes(ctx context.Context, options check.Options) (*check.Changes, error) {
	return call[*check.Changes](ctx, w, "Changes", options)
}

// Complete is [check.Session.Complete].
func (w *Worker) Complete(ctx context.Context, options check.Options, at check.Cursor) ([]check.Completion, error) {
	return call[[]check.Completion](ctx, w, "Complete", options, at)
}

// Describe is [check.Session.Describe].
func (w *Worker) Describe(ctx context.Context, options check.Options, at check.Cursor) (*check.Description, error) {
	return call[*check.Description](ctx, w, "Describe", options, at)
}

// Close ends the child, if there is one. A later call starts another.
func (w *Worker) Close() {
	w.busy.Lock()
	defer w.busy.Unlock()
	if w.child != nil {
		w.stopChild()
	}
}

func (w *Worker) stopChild() (stderr string) {
	stderr = w.child.stop()
	w.child = nil
	return stderr
}

// A childError is the end of a child before its reply.
type childError struct {
	// cause completes the sentence "The task …".
	cause string
	tasks []string
	// guilty says that each of the tasks is at fault, and not just one of them.
	guilty bool
}

func (b *childError) Error() string { return "the check " + b.cause }

// call repeats a request, each time without the tasks that broke the child,
// until it is answered.
func call[Answer any](
	ctx context.Context, w *Worker, method string, options check.Options, arguments ...any,
) (answer Answer, err error) {
	w.busy.Lock()
	defer w.busy.Unlock()
	options.Abandon = map[string]string{}
	for ctx.Err() == nil {
		memory := min(w.MaxMemory, systemLimit())
		err = w.attempt(ctx, request{method, options, arguments, memory, w.LongLived, w.dir}, &answer)
		broke, isBroken := errors.AsType[*childError](err)
		if !isBroken {
			return answer, cmp.Or(ctx.Err(), err)
		}
		if !broke.guilty && len(broke.tasks) > 1 && !options.Serial {
			options.Serial = true
			continue
		}
		known := len(options.Abandon)
		for _, task := range broke.tasks {
			options.Abandon[task] = broke.cause
		}
		if len(options.Abandon) == known {
			return answer, broke // Another attempt would end the same way.
		}
	}
	return answer, ctx.Err()
}

// attempt leaves the child idle, or ends it.
func (w *Worker) attempt(ctx context.Context, r request, answer any) (err error) {
	if w.child != nil && w.child.hasEnded() {
		w.stopChild()
	}
	if w.child == nil {
		if w.child, err = startChild(); err != nil {
			return err
		}
	}
	w.child.send(r)

	running := tasks{limit: w.Timeout, lastEvent: time.Now()}
	clock, cancelled := time.Tick(clockInterval), ctx.Done()
	var graceOver <-chan time.Time
	for {
		select {
		case m, alive := <-w.child.messages:
			switch {
			case !alive:
				return &childError{cause: causeOfDeath(w.stopChild(), r.MaxMemory), tasks: running.inFlight()}
			case m.Error != nil:
				return m.Error
			case m.Answer != nil:
				return gob.NewDecoder(bytes.NewReader(m.Answer)).Decode(answer)
			case m.Event == nil:
				return nil
			}
			running.record(*m.Event, time.Now())
			if r.Options.Progress != nil {
				r.Options.Progress(*m.Event)
			}
		case now := <-clock:
			if overdue := running.overdue(now); len(overdue) > 0 || running.stalled(now) {
				w.stopChild()
				return &childError{cause: fmt.Sprintf("ran for more than %s", w.Timeout), tasks: overdue, guilty: true}
			}
		case <-cancelled:
			w.child.send(request{})
			cancelled, graceOver = nil, time.After(cancelGrace)
		case <-graceOver:
			w.stopChild()
			return ctx.Err()
		}
	}
}
