package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/report"
)

// findRepository places a run in its repository, given the driver's arguments.
func findRepository(arguments []string) report.Repository {
	root, folder := findRoot()
	repository := report.Repository{Folder: folder}
	if pipeline := pipelineFile(); pipeline != "" && isFile(filepath.Join(root, pipeline)) {
		repository.CommandFile = pipeline
		return repository
	}
	for _, argument := range arguments {
		for _, path := range []string{filepath.Join(argument, "Chart.yaml"), argument} {
			if isFile(path) {
				repository.CommandFile = repository.Path(relative(path))
				return repository
			}
		}
	}
	return repository
}

// findRoot returns the top of the Git work tree, and the way from there to the
// working folder. Outside Git, the working folder is the top.
func findRoot() (root, folder string) {
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, filepath.ToSlash(folder)
		}
		folder = filepath.Join(filepath.Base(dir), folder)
	}
	return ".", ""
}

// pipelineFile returns the file that defines the running CI job, if any.
func pipelineFile() string {
	// It has the form OWNER/REPOSITORY/PATH@REF.
	workflow, _, _ := strings.Cut(os.Getenv("GITHUB_WORKFLOW_REF"), "@")
	if parts := strings.SplitN(workflow, "/", 3); len(parts) == 3 {
		return parts[2]
	}
	return os.Getenv("CI_CONFIG_PATH")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// relative spells a path as findings do.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(dir, path); err == nil {
			path = short
		}
	}
	return filepath.ToSlash(path)
}
