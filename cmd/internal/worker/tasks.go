package worker

import (
	"slices"
	"time"

	"github.com/helmvet/helmvet/lint/check"
)

// tasks follows what a child is doing, and for how long.
type tasks struct {
	limit time.Duration
	// running is oldest first.
	running   []task
	lastEvent time.Time
}

type task struct {
	name     string
	download bool
	started  time.Time
}

func (t *tasks) record(event check.Event, now time.Time) {
	t.lastEvent = now
	if !event.Ended {
		t.running = append(t.running, task{event.Task, event.Download, now})
		return
	}
	if i := slices.IndexFunc(t.running, func(r task) bool { return r.name == event.Task }); i >= 0 {
		t.running = slices.Delete(t.running, i, i+1)
	}
	if event.Download {
		// Any other task may have been waiting for it.
		for i := range t.running {
			t.running[i].started = now
		}
	}
}

func (t *tasks) inFlight() []string { return t.startedBy(t.lastEvent) }

// overdue returns the tasks that have used up their time.
func (t *tasks) overdue(now time.Time) []string {
	if slices.ContainsFunc(t.running, func(r task) bool { return r.download }) {
		return nil
	}
	return t.startedBy(now.Add(-t.limit))
}

func (t *tasks) startedBy(when time.Time) []string {
	var names []string
	for _, r := range t.running {
		if !r.started.After(when) {
			names = append(names, r.name)
		}
	}
	return names
}

// stalled reports whether the child is stuck between tasks. A short limit for
// tasks does not shorten the time for that work.
func (t *tasks) stalled(now time.Time) bool {
	return len(t.running) == 0 && now.Sub(t.lastEvent) > max(t.limit, DefaultTimeout)
}
