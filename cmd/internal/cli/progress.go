package cli

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint/check"
)

const (
	// progressDelay keeps short runs silent.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// showProgress has a run keep one line on the terminal up to date, if
// standard error is one. The function returned takes the line away.
func showProgress(options *check.Options) (erase func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	var status atomic.Pointer[string]
	var inFlight []check.Event
	options.Progress = func(event check.Event) {
		inFlight = updateInFlight(inFlight, event)
		status.Store(new(statusLine(inFlight, event)))
	}

	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-time.After(wait):
				drawStatus(status.Load())
			case <-stop:
				if wait == progressInterval {
					fmt.Fprint(os.Stderr, eraseLine)
				}
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// updateInFlight keeps the tasks that have started and not ended, oldest first.
func updateInFlight(inFlight []check.Event, event check.Event) []check.Event {
	inFlight = slices.DeleteFunc(inFlight, func(e check.Event) bool { return e.Task == event.Task })
	if !event.Ended {
		inFlight = append(inFlight, event)
	}
	return inFlight
}

// statusLine names the newest task that is still running.
func statusLine(inFlight []check.Event, latest check.Event) string {
	line := ""
	if latest.Total > 1 {
		line = fmt.Sprintf("[%d/%d] ", latest.Done, latest.Total)
	}
	if len(inFlight) > 0 {
		line += display.Line(inFlight[len(inFlight)-1].Label)
	}
	return line
}

func drawStatus(status *string) {
	if status == nil {
		return
	}
	// A line that wraps could not be erased.
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || columns < 2 {
		columns = 80
	}
	fmt.Fprint(os.Stderr, eraseLine+display.Head(*status, columns-1))
}
