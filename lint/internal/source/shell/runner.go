package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// Limits on one file. docs/scripts.md states them.
const (
	maxBraceWords = 1000
	maxReleases   = 500
	maxSteps      = 50_000
	maxNesting    = 200
	// bytesPerStep is the amount of text that counts as much as a command.
	bytesPerStep = 100
	// bytesPerPart is what each part of a word counts on top of its length.
	bytesPerPart = 10
	// maxValueSize is the size past which a variable counts as unknown.
	maxValueSize = 64 << 10
	// maxDepth limits calls and evals within one another.
	maxDepth = 32
)

// A runner follows the scripts of one file.
type runner struct {
	repository *source.Repository
	snapshot   *workspace.Snapshot
	// root is the absolute path of the checkout.
	root string

	found source.Found
	// seen holds the commands and problems in found, since a script may pass one many times.
	seen map[event]bool
	// missing counts the paths that do not exist.
	missing int
	// spent is the work done, in bytes.
	spent     int
	overLimit bool

	// These last as long as a job does.
	files files
	// repositories are the URLs of helm repo add, by name.
	repositories map[string]string
	// defaults are the words after ":-" in expansions that are unknown.
	defaults map[text.Span]text.Text
	// splitByBraces holds the problem of each word that the shell cuts up by mistake, or into too many.
	splitByBraces map[text.Span]problem.Problem

	// These last as long as a shell does.
	shell string
	// dirIsGuess says that the shell may in fact start in another folder.
	dirIsGuess bool
	functions  []*function
	// shadowed holds the caller's value of each local variable. It is nil outside a function.
	shadowed map[string]variable
	state    *state
	// code is the text that the current syntax tree was parsed from.
	code text.Text
	// stdin is the input of the current command, and printed the output so far.
	stdin   text.Text
	printed []string
	// jumps holds the join of the paths that have left by break, by continue or by return, and not yet arrived.
	jumps map[string]*state
	// depth counts the calls that are under way, and nesting the expansions.
	depth, nesting int
	// including holds the files that are being sourced.
	including []string
	// rehearsing says that the run is only to learn which variables change.
	rehearsing bool
}

// An event is something that a script does at a place.
type event struct {
	at   text.Span
	what string
}

func newRunner(repository *source.Repository, snapshot *workspace.Snapshot, file *text.File) *runner {
	r := &runner{
		repository: repository, snapshot: snapshot, root: workspace.Absolute(repository.Root), code: file.Text(),
		seen:     map[event]bool{},
		defaults: map[text.Span]text.Text{}, splitByBraces: map[text.Span]problem.Problem{},
	}
	r.startJob()
	return r
}

// startJob starts on a fresh checkout.
func (r *runner) startJob() { r.files, r.repositories = files{}, map[string]string{} }

// start starts a new shell in a folder.
func (r *runner) start(dir, shell string) {
	r.shell, r.functions, r.jumps, r.stdin = shell, nil, map[string]*state{}, unknown()
	root := variable{text.Plain(r.root)}
	r.state = &state{
		dir: workspace.Absolute(dir), variables: map[string]variable{"GITHUB_WORKSPACE": root, "CI_PROJECT_DIR": root},
	}
}

// unknown returns a stand-in that has no place.
func unknown() text.Text { return text.Plain(text.StandIn) }

// spend counts work, and reports whether the run may go on.
func (r *runner) spend(bytes int) bool {
	if r.spent += bytes; r.spent > maxSteps*bytesPerStep && !r.overLimit {
		r.exceed("following it takes more than %d steps", maxSteps)
	}
	return !r.overLimit
}

// exceed gives up on the file.
func (r *runner) exceed(format string, args ...any) {
	if !r.overLimit {
		r.overLimit = true
		found := problem.OverLimit(r.code.Locate(text.Range{}), "the rest of this file went unchecked: "+format, args...)
		r.found.Problems = append(r.found.Problems, *found)
	}
}

func (r *runner) report(found problem.Problem) {
	if r.isNew(found.Rule.String(), found.At) {
		r.found.Problems = append(r.found.Problems, found)
	}
}

func (r *runner) isNew(what string, at text.Place) bool {
	key := event{at.Span, what}
	if r.rehearsing || r.seen[key] {
		return false
	}
	r.seen[key] = true
	return true
}

func (r *runner) addSecret(secret text.Text) {
	if r.isNew("secret "+secret.String(), secret.Place()) {
		r.found.Secrets = append(r.found.Secrets, secret)
	}
}

func rangeIn(code text.Text, node syntax.Node) text.Range {
	end := min(int(node.End().Offset()), len(code.String()))
	return text.Range{Start: min(int(node.Pos().Offset()), end), End: end}
}

func (r *runner) rangeOf(node syntax.Node) text.Range { return rangeIn(r.code, node) }

func (r *runner) written(node syntax.Node) string { return r.rangeOf(node).Of(r.code.String()) }

func (r *runner) place(node syntax.Node) text.Place { return r.code.Locate(r.rangeOf(node)) }
