package rewrite

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/helmvet/helmvet/lint/check"
)

func TestApplyWritesNothingIfOneFileChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	stored := map[string]string{"a.yaml": "checked", "b.yaml": "edited meanwhile"}
	for name, content := range stored {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	err := Apply(t.Context(), []check.Rewrite{
		{File: "a.yaml", Old: []byte("checked"), New: []byte("fixed")},
		{File: "b.yaml", Old: []byte("checked"), New: []byte("fixed")},
	})
	if !errors.Is(err, errChanged) {
		t.Errorf("Apply() = %v, want %v", err, errChanged)
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if content, _ := os.ReadFile(entry.Name()); string(content) != stored[entry.Name()] {
			t.Errorf("%s holds %q, want %q", entry.Name(), content, stored[entry.Name()])
		}
	}
}

func TestAnInterruptionLeavesNoDraft(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.yaml", []byte("checked"), 0o600); err != nil {
		t.Fatal(err)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()

	err := Apply(interrupted, []check.Rewrite{{File: "a.yaml", Old: []byte("checked"), New: []byte("fixed")}})
	entries, _ := os.ReadDir(".")
	content, _ := os.ReadFile("a.yaml")
	if !errors.Is(err, errInterrupted) || len(entries) != 1 || string(content) != "checked" {
		t.Errorf("Apply() = %v, and leaves %v with %q", err, entries, content)
	}
}
