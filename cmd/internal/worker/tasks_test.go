package worker

import (
	"slices"
	"testing"
	"time"

	"github.com/helmvet/helmvet/lint/check"
)

func TestWaitingForADownloadDoesNotCount(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	running := tasks{limit: 10 * time.Second, lastEvent: at(0)}
	expect := func(second int64, want ...string) {
		t.Helper()
		if got := running.overdue(at(second)); !slices.Equal(got, want) {
			t.Errorf("after %ds, %q are overdue, want %q", second, got, want)
		}
	}

	running.record(check.Event{Task: "release"}, at(0))
	running.record(check.Event{Task: "chart", Download: true}, at(1))
	expect(100)
	running.record(check.Event{Task: "chart", Download: true, Ended: true}, at(100))
	running.record(check.Event{Task: "later"}, at(105))
	expect(109)
	expect(110, "release")
	running.record(check.Event{Task: "release", Ended: true}, at(110))
	expect(115, "later")
}
