package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

func TestCleanInAFolderEnteredThroughALink(t *testing.T) {
	top := t.TempDir()
	actual, link := filepath.Join(top, "deep", "down"), filepath.Join(top, "link")
	if err := os.MkdirAll(actual, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(actual, link); err != nil {
		t.Skip(err)
	}
	t.Chdir(link)
	for path, want := range map[string]string{
		filepath.Join(link, "a.yaml"):   "a.yaml",
		filepath.Join(actual, "a.yaml"): "a.yaml",
		filepath.Join(top, "a.yaml"):    "../../a.yaml",
		"../down/a.yaml":                "a.yaml",
		"../link/a.yaml":                "../link/a.yaml",
	} {
		if got := workspace.Clean(path); got != want {
			t.Errorf("Clean(%q) = %q, want %q", path, got, want)
		}
	}
}
