package cli

import (
	"fmt"
	"os"
	"slices"
	"sync"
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
	var status atomic.Value
	// inFlight holds the tasks that have started and not ended, oldest first.
	var inFlight []check.Event
	options.Progress = func(event check.Event) {
		inFlight = slices.DeleteFunc(inFlight, func(e check.Event) bool { return e.Task == event.Task })
		if !event.Ended {
			inFlight = append(inFlight, event)
		}
		status.Store(statusLine(inFlight, event))
	}

	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-time.After(wait):
				line, _ := status.Load().(string)
				drawStatus(line)
			case <-stop:
				if wait == progressInterval {
					drawStatus("")
				}
				return
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
	}
}

// statusLine names the newest task that is still running.
func statusLine(inFlight []check.Event, latest check.Event) (line string) {
	if latest.Total > 1 {
		line = fmt.Sprintf("[%d/%d] ", latest.Done, latest.Total)
	}
	if len(inFlight) > 0 {
		line += display.Line(inFlight[len(inFlight)-1].Label)
	}
	return line
}

func drawStatus(line string) {
	// A line that wraps could not be erased.
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || columns < 2 {
		columns = 80
	}
	fmt.Fprint(os.Stderr, eraseLine+display.Head(line, columns-1))
}
