package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/helmvet/helmvet/cmd/internal/display"
)

// A checker does the slow work on states, one job at a time.
type checker struct {
	Config

	mu sync.Mutex
	// marked holds the URIs that show diagnostics.
	marked map[string]bool
	// lastError keeps a lasting error from being shown at each keystroke.
	lastError string
}

// check publishes a state's findings, unless another change comes first.
func (c *checker) check(conn *jsonrpc2.Conn, s *state) {
	select {
	case <-time.After(c.Debounce):
	case <-s.ctx.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	marks, err := c.run(s)
	if s.ctx.Err() != nil {
		return
	}
	s.marks.Store(&marks)
	c.publish(conn, s, marks)
	c.showError(conn, err)
}

func (c *checker) run(s *state) ([]mark, error) {
	if len(s.open) == 0 {
		return nil, nil
	}
	result, err := c.Worker.Run(s.ctx, s.options(c.Options, s.toCheck()...))
	if err != nil {
		return nil, err
	}
	return s.marksOf(result), nil
}

// publish sends the diagnostics of each file that is open, has some, or had some.
func (c *checker) publish(conn *jsonrpc2.Conn, s *state, marks []mark) {
	files := map[string]publishDiagnosticsParams{}
	for uri := range c.marked {
		files[uri] = publishDiagnosticsParams{uri, nil, []diagnostic{}}
	}
	for _, d := range s.open {
		files[d.uri] = publishDiagnosticsParams{d.uri, d.version, []diagnostic{}}
	}
	c.marked = map[string]bool{}
	for _, m := range marks {
		d := m.document
		files[d.uri] = publishDiagnosticsParams{d.uri, d.version, append(files[d.uri].Diagnostics, m.diagnostic)}
		c.marked[d.uri] = true
	}
	for _, uri := range slices.Sorted(maps.Keys(files)) {
		// This fails only with the connection, which ends the server.
		_ = conn.Notify(context.Background(), "textDocument/publishDiagnostics", files[uri])
	}
}

func (c *checker) showError(conn *jsonrpc2.Conn, err error) {
	message := ""
	if err != nil {
		message = "helmvet: " + display.Line(err.Error())
	}
	if message != "" && message != c.lastError {
		_ = conn.Notify(context.Background(), "window/showMessage", showMessageParams{severityError, message})
	}
	c.lastError = message
}
