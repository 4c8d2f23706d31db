package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"reflect"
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
		if r.Method != "" {
			limitOnce.Do(func() { limitMemory(int64(r.MaxMemory), r.LongLived) })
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
	if r.Dir != "" {
		if err := os.Chdir(r.Dir); err != nil {
			return message{Error: &wireError{Message: err.Error()}}
		}
	}
	method := reflect.ValueOf(&s.session).MethodByName(r.Method)
	if r.Method == "Run" && !r.LongLived {
		method = reflect.ValueOf(check.Run) // It is faster, since it does not look for changes in a chart.
	}
	r.Options.Progress = func(event check.Event) { s.send(message{Event: &event}) }
	arguments := []reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(r.Options)}
	for _, argument := range r.Arguments {
		arguments = append(arguments, reflect.ValueOf(argument))
	}
	results := method.Call(arguments)
	var answer bytes.Buffer
	err, _ := reflect.TypeAssert[error](results[1])
	if err == nil && !results[0].IsNil() {
		err = gob.NewEncoder(&answer).EncodeValue(results[0])
	}
	if err != nil {
		return message{Error: &wireError{err.Error(), errors.Is(err, check.ErrNothingToCheck)}}
	}
	return message{Answer: answer.Bytes()}
}

func (s *server) send(m message) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.encoder.Encode(m); err != nil {
		panic(err) // The parent is gone, or would wait for this message for good.
	}
}
