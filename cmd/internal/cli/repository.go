package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/report"
)

// findRepository places a run in its repository, given the driver's arguments.
func findRepository(arguments []string) report.Repository {
	root, folder := findRoot()
	var files []string
	for _, argument := range arguments {
		full, _ := filepath.Abs(argument) // Without a working folder, no file is found to begin with.
		files = append(files, filepath.Join(full, "Chart.yaml"), full)
	}
	for _, file := range slices.Insert(files, 0, filepath.Join(root, pipelineFile())) {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			fromRoot, _ := filepath.Rel(root, file) // A file on another drive has no such name.
			return report.Repository{Folder: folder, CommandFile: filepath.ToSlash(fromRoot)}
		}
	}
	return report.Repository{Folder: folder}
}

// findRoot returns the top of the Git work tree, and the way from there to the
// working folder. Outside Git, the working folder is the top.
func findRoot() (root, folder string) {
	working, _ := os.Getwd()
	for dir := working; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, filepath.ToSlash(folder)
		}
		folder = filepath.Join(filepath.Base(dir), folder)
	}
	return working, ""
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
