package shell

import (
	"cmp"
	"errors"
	"fmt"
	"path"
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
func readScript(
	repository *source.Repository, snapshot *workspace.Snapshot, name string, file *text.File,
) source.Found {
	var best *runner
	for dir := path.Dir(name); ; dir = workspace.Join(dir, "..") {
		r := newRunner(repository, snapshot, repository.Root)
		r.start(dir, cmp.Or(interpreterOf(file.Content), "bash"))
		r.dirIsGuess = path.Dir(name) != repository.Root
		self := variable{text.Plain(workspace.Absolute(name))}
		r.state.variables["0"], r.state.variables["BASH_SOURCE"] = self, self
		r.runScript(file.Text())
		if best == nil || r.missing < best.missing {
			best = r
		}
		if r.missing == 0 || r.overLimit || workspace.Within(repository.Root, dir) ||
			!workspace.Within(dir, repository.Root) {
			return best.found
		}
	}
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
		r.report(problem.Problem{Rule: rule.NotChecked, At: at, Message: "this command went unchecked: " + why})
	}
}

// runText follows shell code in the current state, and reports whether it parses.
func (r *runner) runText(code text.Text) bool {
	code = withoutCarriageReturns(code)
	if !r.spend(10*bytesPerStep + len(code.String())) {
		return false
	}
	parsed, err := parse(code.String())
	if errors.Is(err, errTooDeep) {
		r.exceed(code.Locate(text.Range{}), err.Error())
		return false
	}
	if err != nil {
		r.files.anyMayAppear = true
		r.reportSyntax(code, err)
		return false
	}
	outer := r.code
	r.code = code
	r.statements(parsed.Stmts)
	r.code = outer
	return true
}

func (r *runner) reportSyntax(code text.Text, err error) {
	if _, found := findHelmCommand(code); !found {
		return
	}
	mistake, isMistake := errors.AsType[syntax.ParseError](err)
	isTemplate := slices.ContainsFunc([]string{"{{", "{%", "<%", "%{"}, func(mark string) bool {
		return strings.Contains(code.String(), mark)
	})
	if !isMistake || isTemplate {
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
