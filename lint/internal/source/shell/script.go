package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
)

// readScript reads a script file. Nothing says from which folder it is run,
// so that is taken to be the one, from its own up to the root, in which most
// of its paths exist.
func readScript(first *runner, name string, file *text.File) source.Found {
	repository, best := first.repository, first
	for r, dir := first, path.Dir(name); ; dir = workspace.Join(dir, "..") {
		r.start(dir, cmp.Or(interpreterOf(file.Content), "bash"))
		r.dirIsGuess = path.Dir(name) != repository.Root
		self := variable{text.Plain(workspace.Absolute(name))}
		r.state.variables["0"], r.state.variables["BASH_SOURCE"] = self, self
		r.runScript(file.Text())
		if r.missing < best.missing {
			best = r
		}
		if r.missing == 0 || r.overLimit || workspace.Within(repository.Root, dir) ||
			!workspace.Within(dir, repository.Root) {
			return inOneCluster(best.found, name, file.Content)
		}
		r = newRunner(repository, r.snapshot, file)
	}
}

// startsAnew matches what may take a script to another cluster, or take a release away again.
var startsAnew = regexp.MustCompile(`context|KUBECONFIG|kubeconfig|kubectx|get-credentials|\b(uninstall|delete|else|elif|case)\b`)

// inOneCluster gives the releases of a script one cluster, if they are all there together in the end.
func inOneCluster(found source.Found, name, script string) source.Found {
	if !startsAnew.MatchString(script) {
		for _, spec := range found.Releases {
			spec.Cluster = "script " + name
		}
	}
	return found
}

// interpreterOf returns the name of the program in a script's #! line, or "".
func interpreterOf(script string) string {
	line, _, _ := strings.Cut(script, "\n")
	command, found := strings.CutPrefix(line, "#!")
	if !found {
		return ""
	}
	return programOf(command)
}

func programOf(command string) string {
	for word := range strings.FieldsSeq(command) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(name, "-") {
			return name
		}
	}
	return ""
}

func isShell(program string) bool {
	return slices.Contains([]string{"bash", "ksh", "sh", "dash", "ash"}, program)
}

// runScript follows a whole script, and then the functions that it never
// calls, since another script may.
func (r *runner) runScript(script text.Text) {
	if !isShell(r.shell) {
		r.files.anyMayAppear = true
		r.reportSkipped(script, fmt.Sprintf("helmvet reads only sh and bash, not %s", r.shell))
		return
	}
	r.runText(script)
	r.runUncalled()
}

func (r *runner) reportSkipped(script text.Text, why string) {
	if at, found := findHelmCommand(script); found {
		r.report(*problem.Unchecked(at, "this command went unchecked: %s", why))
	}
}

// runText follows shell code in the current state, and reports whether it parses.
func (r *runner) runText(code text.Text) bool {
	code = code.Replace(carriageReturn, func(text.Range) text.Text { return text.Text{} })
	if !r.spend(10*bytesPerStep + len(code.String())) {
		return false
	}
	defer func(outer text.Text) { r.code = outer }(r.code)
	r.code = code
	parsed, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(parseable(code.String()))}, "")
	switch {
	case errors.Is(err, errTooDeep):
		r.exceed("%v", err)
	case err != nil:
		r.files.anyMayAppear = true
		r.reportSyntax(code, err)
	default:
		r.statements(parsed.Stmts)
	}
	return err == nil
}

var templateMark = regexp.MustCompile(`\{\{|\{%|<%|%\{`)

func (r *runner) reportSyntax(code text.Text, err error) {
	if _, found := findHelmCommand(code); !found {
		return
	}
	mistake, isMistake := errors.AsType[syntax.ParseError](err)
	if !isMistake || templateMark.MatchString(code.String()) {
		r.reportSkipped(code, "the script is a template, or is not written for bash")
		return
	}
	start := min(int(mistake.Pos.Offset()), len(code.String()))
	line, _, _ := strings.Cut(code.String()[start:], "\n")
	found := problem.Problem{
		Rule: rule.FileSyntax, At: code.Locate(text.Range{Start: start, End: start + len(line)}),
		Message: "the script does not parse, so its Helm commands went unchecked: " + mistake.Text,
	}
	// Bash is more lenient than this parser, but not with a quote or a block left open.
	if !mistake.Incomplete || strings.Contains(mistake.Text, "here-document") {
		found.Severity = lint.Warning
	}
	r.report(found)
}

// maxFrames limits the parser's recursion. A level of nesting takes up to ten.
const maxFrames = 20_000

var errTooDeep = errors.New("it is nested thousands of levels deep")

// A shallowReader fails when it is called from too deep a stack. The parser has
// no limit of its own, and only parsing tells what nests, but it comes back for
// input every kilobyte.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(into)
}

// carriageReturn matches what a checkout on the deploying machine lacks, since it has LF for CRLF.
var carriageReturn = regexp.MustCompile(`(?m)\r$`)

// invalid matches a byte that is no UTF-8.
var invalid = regexp.MustCompile(`\x{FFFD}`)

// parseable replaces the bytes that a shell takes and the parser refuses, such
// as Latin-1 in a comment, and keeps every offset.
func parseable(code string) string {
	return invalid.ReplaceAllStringFunc(code, func(match string) string { return strings.Repeat("_", len(match)) })
}
