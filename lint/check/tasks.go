package check

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/helmvet/helmvet/lint/internal/release"
)

// tasks runs work on all cores, and reports on it.
type tasks struct {
	progress func(Event)
	serial   bool

	mu          sync.Mutex
	done, total int
}

// each calls work for 0 to n-1, or until the context ends.
func (t *tasks) each(ctx context.Context, n int, work func(int)) {
	workers := min(runtime.GOMAXPROCS(0), n)
	if t.serial {
		workers = 1
	}
	var next atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(n) && ctx.Err() == nil; i = next.Add(1) - 1 {
				work(int(i))
			}
		})
	}
	group.Wait()
}

// do runs one task.
func (t *tasks) do(task, label string, work func()) {
	t.report(Event{Task: task, Label: label})
	work()
	t.report(Event{Task: task, Label: label, Ended: true})
}

// download reports the start of a download, and returns what reports its end.
func (t *tasks) download(chart release.Chart) func() {
	event := Event{Task: "download " + chart.Name + " " + chart.Version, Label: "downloading " + chart.Name, Download: true}
	t.report(event)
	return func() {
		event.Ended = true
		t.report(event)
	}
}

// count adds to the numbers of releases.
func (t *tasks) count(done, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done, t.total = t.done+done, t.total+total
}

func (t *tasks) report(event Event) {
	if t.progress == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	event.Done, event.Total = t.done, t.total
	t.progress(event)
}
