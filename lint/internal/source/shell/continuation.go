package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// escapedSpace starts the word that a backslash makes when a space, and not
// the end of the line, follows it.
const escapedSpace = `\ `

// rejoined puts together the commands that a lost line continuation has cut
// in two, so that the break is the only finding.
func (r *runner) rejoined(list []*syntax.Stmt) []*syntax.Stmt {
	var joined []*syntax.Stmt
	for _, statement := range list {
		last := len(joined) - 1
		if last < 0 || !r.continues(joined[last], statement) || !r.spend(len(callOf(joined[last]).Args)) {
			joined = append(joined, statement)
			continue
		}
		whole := *statement
		head, tail := callOf(joined[last]), callOf(statement)
		whole.Cmd = &syntax.CallExpr{Assigns: head.Assigns, Args: slices.Concat(head.Args, tail.Args)}
		joined[last] = &whole
	}
	return joined
}

func callOf(statement *syntax.Stmt) *syntax.CallExpr {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call
	}
	return nil
}

func (r *runner) continues(before, after *syntax.Stmt) bool {
	head, tail := callOf(before), callOf(after)
	if head == nil || tail == nil || before.Semicolon.IsValid() || len(before.Redirs) > 0 || len(tail.Assigns) > 0 {
		return false
	}
	return strings.HasPrefix(r.written(tail.Args[0]), "-") || r.written(head.Args[len(head.Args)-1]) == escapedSpace
}

// mendBreaks returns a command's fields as they were meant, and a problem for
// each line continuation between its words that does not work.
func (r *runner) mendBreaks(words []*syntax.Word, fields []field) ([]field, []problem.Problem) {
	var problems []problem.Problem
	for i := 1; i < len(words); i++ {
		if strings.HasPrefix(r.written(words[i]), escapedSpace) {
			problems = append(problems, r.spaceAfterBackslash(r.rangeOf(words[i]).Start))
		} else if found, broken := r.lostContinuation(words[i-1], words[i]); broken {
			problems = append(problems, found)
		}
	}
	var mended []field
	for _, f := range fields {
		if written := r.written(f.from); written == escapedSpace {
			continue
		} else if strings.HasPrefix(written, escapedSpace) && strings.HasPrefix(f.text.String(), " ") {
			f.text, f.literal = f.text.Slice(1, len(f.text.String())), false
		}
		mended = append(mended, f)
	}
	return mended, problems
}

func (r *runner) spaceAfterBackslash(at int) problem.Problem {
	backslash := text.Range{Start: at, End: at + 1}
	found := problem.Problem{
		Rule: rule.BrokenContinuation, At: r.code.Locate(backslash),
		Message: "a space follows this backslash, so it continues no line and Helm gets a stray argument",
	}
	rest, _, _ := strings.Cut(r.code.String()[backslash.End:], "\n")
	switch after := strings.TrimSpace(rest); {
	case after == "":
		spaces := text.Range{Start: backslash.End, End: backslash.End + len(rest)}
		found.Fixes = problem.FixIn(r.code, spaces, "", "Remove the space", true)
	case after[0] == '#':
		found.Help = "a comment cannot stand inside a command; move it above"
	default:
		found.Help = "if this is YAML, it has joined the lines: remove the backslashes, or start the block with |"
		found.Fixes = problem.FixIn(r.code, backslash, "", "Remove the backslash", true)
	}
	return found
}

func (r *runner) lostContinuation(before, after *syntax.Word) (problem.Problem, bool) {
	gap := text.Range{Start: r.rangeOf(before).End, End: r.rangeOf(after).Start}
	if gap.Start > gap.End || r.written(before) == escapedSpace {
		return problem.Problem{}, false
	}
	between := gap.Of(r.code.String())
	hasComment := strings.Contains(between, "#")
	if !hasComment && !strings.Contains(strings.ReplaceAll(between, "\\\n", ""), "\n") {
		return problem.Problem{}, false
	}
	found := problem.Problem{
		Rule: rule.BrokenContinuation, At: r.place(after),
		Message: "the helm command ends before this line, so Helm runs without it and the shell then fails on it",
		Help:    `end the line before with a \, and leave no blank line between`,
	}
	switch {
	case hasComment:
		found.Help = "a comment cannot stand inside a command; move it above"
	case !strings.Contains(between, `\`) && strings.Count(between, "\n") == 1 &&
		!strings.HasSuffix(r.written(before), escapedSpace):
		lineEnd := text.Range{Start: gap.Start, End: gap.Start + strings.IndexByte(between, '\n')}
		found.Fixes = problem.FixIn(r.code, lineEnd, ` \`, "Continue the line", true)
	}
	return found, true
}
