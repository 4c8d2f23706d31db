package cli

import (
	"fmt"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint/check"
)

// showProgress has a run keep one line on the terminal up to date, if
// standard error is one. The function returned takes the line away.
func showProgress(options *check.Options) (erase func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	// inFlight holds the tasks that have started and not ended, oldest first.
	var inFlight []check.Event
	options.Progress = func(event check.Event) {
		inFlight = slices.DeleteFunc(inFlight, func(e check.Event) bool { return e.Task == event.Task })
		if !event.Ended {
			inFlight = append(inFlight, event)
		}
		var line string
		if event.Total > 1 {
			line = fmt.Sprintf("[%d/%d] ", event.Done, event.Total)
		}
		if len(inFlight) > 0 {
			line += display.Line(inFlight[len(inFlight)-1].Label)
		}
		drawStatus(line)
	}
	return func() { drawStatus("") }
}

func drawStatus(line string) {
	const eraseLine = "\r\x1b[K"
	// A line that wraps could not be erased.
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || columns < 2 {
		columns = 80
	}
	fmt.Fprint(os.Stderr, eraseLine+display.Head(line, columns-1))
}
