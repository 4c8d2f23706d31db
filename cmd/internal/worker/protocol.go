package worker

import (
	"encoding/json"

	"github.com/helmvet/helmvet/lint/check"
)

// The parent writes requests to the child's standard input, and the child
// writes messages to its standard output, both as JSON. Any number of events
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
	Options   wireOptions

	// Key is for opTrace, and At for those that are about a place.
	Key string
	At  check.Cursor
	// Defaults is for opValues.
	Defaults bool

	MaxMemory int64
	LongLived bool
}

// wireOptions hides the options that JSON cannot carry.
type wireOptions struct {
	check.Options
	Progress, Rules struct{}
	// Arguments are bytes because a file's name need not be UTF-8.
	Arguments [][]byte
}

func toWire(options check.Options) wireOptions {
	wire := wireOptions{Options: options}
	for _, argument := range options.Arguments {
		wire.Arguments = append(wire.Arguments, []byte(argument))
	}
	return wire
}

func fromWire(wire wireOptions) check.Options {
	options := wire.Options
	for _, argument := range wire.Arguments {
		options.Arguments = append(options.Arguments, string(argument))
	}
	return options
}

// A message is an event, or else the reply.
type message struct {
	Event *check.Event `json:",omitempty"`
	// Answer is the result of the operation, unless there is an Error.
	Answer json.RawMessage `json:",omitempty"`
	Error  *wireError      `json:",omitempty"`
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
