package rewrite

import (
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
		t.Errorf("Apply(t.Context(), ) = %v, want %v", err, errChanged)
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
