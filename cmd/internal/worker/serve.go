package worker

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/helmvet/helmvet/lint/check"
)

// Serve is the child's side. It answers requests, and returns as soon as its
// standard input ends, which is how the child never outlives its parent.
func Serve() {
	s := &server{encoder: json.NewEncoder(os.Stdout)}
	os.Stdout = os.Stderr // A stray print must not garble a message.

	var limitOnce sync.Once
	cancel := func() {}
	for decoder := json.NewDecoder(os.Stdin); ; {
		var r request
		err := decoder.Decode(&r)
		cancel()
		if err != nil {
			return
		}
		if r.Operation != opCancel {
			limitOnce.Do(func() { limitMemory(r.MaxMemory, r.LongLived) })
			cancel = s.start(r)
		}
	}
}

type server struct {
	session check.Session

	sending sync.Mutex
	encoder *json.Encoder
}

func (s *server) start(r request) context.CancelFunc {
	ctx, cancel := context.WithCancel(context.Background())
	go func() { s.send(message{Reply: s.answer(ctx, r)}) }()
	return cancel
}

func (s *server) answer(ctx context.Context, r request) *reply {
	options := fromWire(r.Options)
	options.Progress = func(event check.Event) { s.send(message{Event: &event}) }
	if r.LongLived {
		options.Cache = &s.session
	}
	var answer reply
	var err error
	switch r.Operation {
	case opTrace:
		answer.Traces, err = check.Trace(ctx, options, r.Key)
	case opTraceAt:
		answer.Traces, err = check.TraceAt(ctx, options, r.At.File, r.At.Line, r.At.Column)
	case opList:
		answer.Listing, err = s.session.List(ctx, options)
	case opValues:
		answer.Values, err = s.session.Values(ctx, options, r.Defaults)
	case opRender:
		answer.Rendering, err = s.session.Render(ctx, options)
	case opChanges:
		answer.Changes, err = s.session.Changes(ctx, options)
	case opComplete:
		answer.Completions, err = s.session.Complete(ctx, options, r.At)
	case opDescribe:
		answer.Description, err = s.session.Describe(ctx, options, r.At)
	default:
		answer.Result, err = check.Run(ctx, options)
	}
	if err != nil {
		return &reply{Error: &wireError{err.Error(), errors.Is(err, check.ErrNothingToCheck)}}
	}
	return &answer
}

func (s *server) send(m message) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.encoder.Encode(m); err != nil {
		panic(err) // The parent is gone, or would wait for this message for good.
	}
}
