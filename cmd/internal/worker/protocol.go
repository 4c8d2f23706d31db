package worker

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"

	"github.com/helmvet/helmvet/lint/check"
)

// The parent writes requests to the child's standard input, and the child
// writes messages to its standard output, both as gobs. Any number of events
// and then one reply answer each request, except a cancellation.

type operation string

const (
	opRun      operation = "run"
	opTrace    operation = "trace"
	opTraceAt  operation = "traceAt"
	opList     operation = "list"
	opValues   operation = "values"
	opRender   operation = "render"
	opChanges  operation = "changes"
	opComplete operation = "complete"
	opDescribe operation = "describe"
	opCancel   operation = "cancel"
)

type request struct {
	Operation operation
	Options   check.Options

	// Key is for opTrace, and At for those that are about a place.
	Key string
	At  check.Cursor
	// Defaults is for opValues.
	Defaults bool

	MaxMemory int64
	LongLived bool
}

// A message is an event, or else the reply.
type message struct {
	Event *check.Event
	// Answer is a gob of its own, with the result of the operation, unless there is an Error.
	Answer []byte
	Error  *wireError
}

// An envelope lets a gob hold a nil result.
type envelope[Result any] struct{ Result Result }

func newReply[Result any](result Result, err error) message {
	var answer bytes.Buffer
	if err = cmp.Or(err, gob.NewEncoder(&answer).Encode(envelope[Result]{result})); err != nil {
		return message{Error: &wireError{err.Error(), errors.Is(err, check.ErrNothingToCheck)}}
	}
	return message{Answer: answer.Bytes()}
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
