package worker

import (
	"context"
	"encoding/gob"
	"os"
	"sync"

	"github.com/helmvet/helmvet/lint/check"
)

// Serve is the child's side. It answers requests, and returns as soon as its
// standard input ends, which is how the child never outlives its parent.
func Serve() {
	s := &server{encoder: gob.NewEncoder(os.Stdout)}
	os.Stdout = os.Stderr // A stray print must not garble a message.

	var limitOnce sync.Once
	cancel := func() {}
	for decoder := gob.NewDecoder(os.Stdin); ; {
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
	encoder *gob.Encoder
}

func (s *server) start(r request) context.CancelFunc {
	ctx, cancel := context.WithCancel(context.Background())
	go func() { s.send(s.answer(ctx, r)) }()
	return cancel
}

func (s *server) answer(ctx context.Context, r request) message {
	options := r.Options
	options.Progress = func(event check.Event) { s.send(message{Event: &event}) }
	switch r.Operation {
	case opTrace:
		return newReply(s.session.Trace(ctx, options, r.Key))
	case opTraceAt:
		return newReply(s.session.TraceAt(ctx, options, r.At.File, r.At.Line, r.At.Column))
	case opList:
		return newReply(s.session.List(ctx, options))
	case opValues:
		return newReply(s.session.Values(ctx, options, r.Defaults))
	case opRender:
		return newReply(s.session.Render(ctx, options))
	case opChanges:
		return newReply(s.session.Changes(ctx, options))
	case opComplete:
		return newReply(s.session.Complete(ctx, options, r.At))
	case opDescribe:
		return newReply(s.session.Describe(ctx, options, r.At))
	}
	if r.LongLived {
		return newReply(s.session.Run(ctx, options))
	}
	return newReply(check.Run(ctx, options)) // It is faster, since it does not look for changes in a chart.
}

func (s *server) send(m message) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.encoder.Encode(m); err != nil {
		panic(err) // The parent is gone, or would wait for this message for good.
	}
}
