package worker

import (
	"maps"
	"slices"
	"time"

	"github.com/helmvet/helmvet/lint/check"
)

// tasks follows what a child is doing, and for how long.
type tasks struct {
	limit time.Duration
	// started holds the tasks in flight.
	started   map[string]time.Time
	downloads int
	lastEvent time.Time
}

func newTasks(limit time.Duration, now time.Time) *tasks {
	return &tasks{limit: limit, started: map[string]time.Time{}, lastEvent: now}
}

func (t *tasks) record(event check.Event, now time.Time) {
	t.lastEvent = now
	if event.Ended {
		delete(t.started, event.Task)
	} else {
		t.started[event.Task] = now
	}
	switch {
	case event.Download && !event.Ended:
		t.downloads++
	case event.Download:
		// Any task in flight may have been waiting for the download.
		t.downloads--
		for task := range t.started {
			t.started[task] = now
		}
	}
}

func (t *tasks) inFlight() []string { return slices.Sorted(maps.Keys(t.started)) }

// overdue returns the tasks that have used up their time.
func (t *tasks) overdue(now time.Time) []string {
	if t.downloads > 0 {
		return nil
	}
	return slices.DeleteFunc(t.inFlight(), func(task string) bool { return now.Sub(t.started[task]) < t.limit })
}

// stalled reports whether the child is stuck between tasks. A short limit for
// tasks does not shorten the time for that work.
func (t *tasks) stalled(now time.Time) bool {
	return len(t.started) == 0 && now.Sub(t.lastEvent) > max(t.limit, DefaultTimeout)
}
