package worker

import (
	"encoding/gob"

	"github.com/helmvet/helmvet/lint/check"
)

// The parent writes requests to the child's standard input, and the child
// writes messages to its standard output, both as gobs. Any number of events
// and then one reply answer each request, except a cancellation.

// A request calls a method of [check.Session]. One with no Method cancels the call before it.
type request struct {
	Method  string
	Options check.Options
	// Arguments follow the options. Gob has to know the type of each.
	Arguments []any

	MaxMemory Size
	LongLived bool
	// Dir, if not empty, is entered anew for each call, since a fresh clone may have taken its place.
	Dir string
}

func init() { gob.Register(check.Cursor{}) }

// A message is an event, or else the reply.
type message struct {
	Event *check.Event
	// Answer is a gob of its own, with the method's result. It is empty for nil.
	Answer []byte
	Error  *wireError
}

// A wireError is an error of package check, which errors.Is still knows.
type wireError struct {
	Message        string
	NothingToCheck bool
}

func (e *wireError) Error() string { return e.Message }

func (e *wireError) Is(target error) bool {
	return e.NothingToCheck && target == check.ErrNothingToCheck
}
