package worker

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/spawn"
)

// debugVariable, if set, lets the child's standard error through.
const debugVariable = "HELMVET_DEBUG"

// A child is the parent's handle on a process that runs [Serve].
type child struct {
	process  *spawn.Child
	requests *gob.Encoder
	// messages is closed when the process has ended.
	messages chan message
	// stderr yields the start of its standard error, once it has ended.
	stderr chan string
}

func startChild() (*child, error) {
	process, err := spawn.Start()
	if err != nil {
		return nil, fmt.Errorf("cannot start the process that does the checking: %w", err)
	}
	c := &child{process, gob.NewEncoder(process.Stdin), make(chan message), make(chan string, 1)}
	go c.readMessages()
	go c.readStderr()
	return c, nil
}

func (c *child) readMessages() {
	defer close(c.messages)
	for decoder := gob.NewDecoder(c.process.Stdout); ; {
		var m message
		if decoder.Decode(&m) != nil {
			return
		}
		c.messages <- m
	}
}

func (c *child) readStderr() {
	var stderr io.Reader = c.process.Stderr
	if os.Getenv(debugVariable) != "" {
		stderr = io.TeeReader(stderr, os.Stderr)
	}
	// A read error ends the text just as its end does.
	start, _ := io.ReadAll(io.LimitReader(stderr, 64<<10))
	_, _ = io.Copy(io.Discard, stderr)
	c.stderr <- string(start)
}

func (c *child) send(r request) {
	// This fails if the process has ended, which closes messages.
	_ = c.requests.Encode(r)
}

// hasEnded reports whether an idle process is gone.
func (c *child) hasEnded() bool {
	select {
	case _, alive := <-c.messages:
		return !alive
	default:
		return false
	}
}

// stop ends the process if it still runs, and returns the start of its standard error.
func (c *child) stop() string {
	_ = c.process.Kill() // It may have ended.
	_, _ = c.process.Wait()
	for range c.messages { //nolint:revive // Draining lets readMessages return.
	}
	stderr := <-c.stderr
	c.process.ClosePipes()
	return stderr
}

// causeOfDeath completes the sentence "The task …". Standard error itself
// is not for users: it is a stack trace, and a panic may quote a secret.
func causeOfDeath(stderr string, limit Size) string {
	says := func(phrase string) bool { return strings.Contains(stderr, phrase) }
	// The collector ends with SIGSEGV when the system refuses it memory. Other code panics.
	lacksMemory := says(outOfMemory) || says("cannot allocate memory") || says("pthread_create failed") ||
		strings.HasPrefix(stderr, "SIGSEGV")
	switch {
	case says("stack overflow"):
		return "recursed without end"
	case lacksMemory && limit == systemLimit():
		return fmt.Sprintf("needed more than the %s of memory that the system allows", limit)
	case lacksMemory:
		return fmt.Sprintf("needed more than %s of memory", limit)
	case says("goroutine "):
		return "crashed helmvet (set " + debugVariable + "=1 to see where)"
	default:
		return "was killed, perhaps for lack of memory"
	}
}
