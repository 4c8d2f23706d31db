package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A git runs Git in one work tree. Its own program is the one reader of every
// kind of clone and of every way to name a commit. The commands used here only
// read objects, refs and settings, so they start no hook and no filter.
type git struct {
	ctx context.Context
	dir string
}

// hookVariables lead Git to the repository of a running hook, whatever the folder.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}

// errNo is a failure of Git that it does not explain, which is its way to say no.
var errNo = errors.New("git fails")

func (g git) run(arguments ...string) ([]byte, error) {
	cmd := exec.CommandContext(g.ctx, "git", arguments...)
	cmd.Dir, cmd.Env = g.dir, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
	// A partial clone would download what it lacks.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	output, err := cmd.Output()
	failure, hasRun := errors.AsType[*exec.ExitError](err)
	switch {
	case !hasRun:
		return output, err
	case len(failure.Stderr) == 0:
		return nil, errNo
	}
	return nil, fmt.Errorf("git says: %s", bytes.TrimSpace(failure.Stderr))
}

func (g git) word(arguments ...string) (string, error) {
	output, err := g.run(arguments...)
	return strings.TrimSpace(string(output)), err
}

// Remotes returns the URLs of the remotes of the work tree at root.
func (s *Snapshot) Remotes(root string) (urls []string) {
	if !s.IsGitRoot(root) {
		return nil
	}
	// With --git-dir, Git also reads a clone that another user owns, as in a container.
	g, url := git{context.Background(), root}, regexp.MustCompile(`(?m)^\S+ (\S+)`)
	settings, err := g.run("--git-dir=.git", "config", "--local", "--includes", "--get-regexp", `^remote\..*\.url$`)
	if err != nil && !errors.Is(err, errNo) {
		// Git may not be installed. An ordinary clone has its settings in this file.
		settings, _ = s.Bytes(Join(root, ".git/config"))
		url = regexp.MustCompile(`(?m)^\[remote [^\[]*?^\s*url\s*=\s*(\S+)`)
	}
	for _, match := range url.FindAllSubmatch(settings, -1) {
		urls = append(urls, string(match[1]))
	}
	return urls
}

// Tracked returns the clean paths of the files that Git tracks in the work tree at root, sorted.
func (s *Snapshot) Tracked(root string) (files []string) {
	listing := s.listing
	if s.top == nil && s.IsGitRoot(root) {
		// Without Git, nothing is known to be tracked. A monitor of the file system would be the user's own program.
		listing, _ = git{context.Background(), root}.run("--git-dir=.git", "-c", "core.fsmonitor=false", "ls-files", "-sz")
	}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		if header, name, _ := strings.Cut(line, "\t"); name != "" && !strings.Contains(header, " tree ") {
			files = append(files, Join(root, name))
		}
	}
	slices.Sort(files)
	return files
}

// IsOtherWorktree reports whether a folder was made by git worktree add.
func (s *Snapshot) IsOtherWorktree(dir string) bool {
	link, _ := os.ReadFile(filepath.Join(dir, ".git")) // In a clone, that is a folder.
	return path.Base(path.Dir(strings.TrimSpace(string(link)))) == "worktrees"
}

// fork returns the commit at which a ref and HEAD parted. It is "" for HEAD
// itself before the first commit.
func (g git) fork(ref string) (string, error) {
	commit, err := g.word("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	exists := err == nil
	if exists {
		commit, err = g.word("merge-base", commit, "HEAD")
	}
	if !errors.Is(err, errNo) {
		return commit, err
	}
	switch isShallow, _ := g.word("rev-parse", "--is-shallow-repository"); {
	case ref == "HEAD":
		return "", nil
	case isShallow == "true":
		return "", fmt.Errorf("the commit where %s and HEAD parted is not here; this clone is shallow, so run `git fetch --unshallow`; in CI set fetch-depth: 0 for actions/checkout, or GIT_DEPTH: 0 in GitLab", ref)
	case exists:
		return "", fmt.Errorf("%s and HEAD have no commit in common", ref)
	}
	return "", fmt.Errorf("there is no commit %s here; fetch it first, and name a remote's branch as in origin/main", ref)
}
