package worker

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"testing"

	"github.com/helmvet/helmvet/lint/check"
)

func TestNothingToCheckSurvivesTheWire(t *testing.T) {
	t.Chdir(t.TempDir())
	s := &server{encoder: gob.NewEncoder(io.Discard)}
	var wire bytes.Buffer
	if err := gob.NewEncoder(&wire).Encode(s.answer(t.Context(), request{Method: "Run"})); err != nil {
		t.Fatal(err)
	}
	var received message
	if err := gob.NewDecoder(&wire).Decode(&received); err != nil || !errors.Is(received.Error, check.ErrNothingToCheck) {
		t.Errorf("got %+v, %v", received, err)
	}
}
