package worker

import (
	"encoding/json"
	"errors"
	"io"
	"testing"

	"github.com/helmvet/helmvet/lint/check"
)

func TestNothingToCheckSurvivesTheWire(t *testing.T) {
	t.Chdir(t.TempDir())
	s := &server{encoder: json.NewEncoder(io.Discard)}
	sent, err := json.Marshal(s.answer(t.Context(), request{Operation: opRun}))
	if err != nil {
		t.Fatal(err)
	}
	var received message
	if err := json.Unmarshal(sent, &received); err != nil || !errors.Is(received.Error, check.ErrNothingToCheck) {
		t.Errorf("got %s, %v", sent, err)
	}
}
