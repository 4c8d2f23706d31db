// Package task runs work on all cores, and tells a watchdog what is running.
package task

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// An Event reports the start or the end of a task: reading one group of
// files, downloading a chart, checking one release, or trying a fix. A long
// task that is getting on ends and starts again.
type Event struct {
	// Task is the same in every run with the same options.
	Task string
	// Label describes the task to a user.
	Label string
	Ended bool
	// Download marks a task that waits for the network and has its own time-outs.
	Download bool
	// Done and Total count releases. Total is 0 until all are found.
	Done, Total int
}

// A Task is a piece of work that a watchdog can tell from the others.
type Task struct {
	// Name is the same in every run with the same input.
	Name string
	// Label describes the task to a user.
	Label    string
	Download bool
}

// A Runner is safe for concurrent use.
type Runner struct {
	Context context.Context
	// Progress may be nil. It is called from one goroutine at a time.
	Progress func(Event)
	// Serial runs one task at a time.
	Serial bool
	// Abandon holds the tasks to skip, by name, each with what went wrong when it last ran.
	Abandon map[string]string

	mu          sync.Mutex
	done, total int
}

// Reuse has an idle runner serve another call.
func (r *Runner) Reuse(ctx context.Context, progress func(Event), abandon map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Context, r.Progress, r.Abandon = ctx, progress, abandon
}

// Each calls work for 0 to n-1, or until the context ends.
func (r *Runner) Each(n int, work func(int)) {
	workers := runtime.GOMAXPROCS(0)
	if r.Serial {
		workers = 1
	}
	Spread(n, workers, func(i int) {
		if r.Context.Err() == nil {
			work(i)
		}
	})
}

// Spread calls work for 0 to n-1, in that order, from some goroutines. The caller's is one of them.
func Spread(n, workers int, work func(int)) {
	var next atomic.Int64
	worker := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	var group sync.WaitGroup
	for range min(workers, n) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
}

// Do runs a task, unless it broke an earlier attempt. Then the error completes
// the sentence "The task …".
func (r *Runner) Do(t Task, work func()) error {
	if why, abandoned := r.Abandon[t.Name]; abandoned {
		return errors.New(why)
	}
	defer r.Start(t)()
	work()
	return nil
}

// Start reports the start of a task, and returns what reports its end.
func (r *Runner) Start(t Task) (end func()) {
	r.report(t, false)
	return func() { r.report(t, true) }
}

// Renew tells the watchdog that a running task is getting on.
func (r *Runner) Renew(t Task) {
	r.report(t, true)
	r.report(t, false)
}

// Count adds to the numbers of releases that events carry.
func (r *Runner) Count(done, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done, r.total = r.done+done, r.total+total
}

func (r *Runner) report(t Task, ended bool) {
	if r.Progress == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Progress(Event{Task: t.Name, Label: t.Label, Ended: ended, Download: t.Download, Done: r.done, Total: r.total})
}
