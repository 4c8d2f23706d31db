package shell

import (
	"maps"
	"regexp"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// An outcome is what is known of a command's exit status.
type outcome int

const (
	fails outcome = iota - 1
	mayFail
	succeeds
)

func outcomeOf(success bool) outcome {
	if success {
		return succeeds
	}
	return fails
}

func (o outcome) negated() outcome { return -o }

func (r *runner) statements(list []*syntax.Stmt) outcome {
	last := succeeds
	for _, statement := range r.rejoined(list) {
		last = r.statement(statement)
	}
	return last
}

func (r *runner) statement(statement *syntax.Stmt) outcome {
	if r.state.ended || !r.spend(bytesPerStep) {
		return mayFail
	}
	defer func(outer text.Text) { r.stdin = outer }(r.stdin)
	for _, redirect := range statement.Redirs {
		r.redirect(redirect)
	}
	if statement.Background {
		r.subshell(func() { r.command(statement.Cmd) })
		return succeeds
	}
	if statement.Negated {
		return r.command(statement.Cmd).negated()
	}
	return r.command(statement.Cmd)
}

func (r *runner) redirect(redirect *syntax.Redirect) {
	switch redirect.Op {
	case syntax.Hdoc:
		r.stdin = r.hereDocument(redirect)
	case syntax.RdrIn, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		r.value(redirect.Word)
		r.stdin = unknown()
	default:
		r.files.change(r.state.dir, r.value(redirect.Word).String())
	}
}

func (r *runner) command(command syntax.Command) outcome {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return r.call(command)
	case *syntax.DeclClause:
		r.declare(command)
		return succeeds
	case *syntax.BinaryCmd:
		return r.binary(command)
	case *syntax.Block:
		return r.statements(command.Stmts)
	case *syntax.Subshell:
		r.subshell(func() { r.statements(command.Stmts) })
	case *syntax.IfClause:
		r.ifClause(command)
	case *syntax.CaseClause:
		r.caseItems(r.value(command.Word), command.Items)
	case *syntax.ForClause:
		r.forClause(command)
	case *syntax.WhileClause:
		r.repeat(func() {
			r.statements(command.Cond)
			r.choose(mayFail, func() { r.statements(command.Do) }, func() {})
		})
	case *syntax.FuncDecl:
		if command.Name != nil {
			r.functions = append(r.functions, &function{name: command.Name.Value, body: command.Body, code: r.code})
		}
	case *syntax.TestClause:
		return r.testExpression(command.X)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return r.statement(command.Stmt)
		}
	case *syntax.ArithmCmd, *syntax.LetClause:
		r.forgetNamesIn(command)
	}
	return mayFail
}

func (r *runner) fork() *state {
	r.spend(len(r.state.variables))
	return &state{variables: maps.Clone(r.state.variables), dir: r.state.dir, ended: r.state.ended}
}

// subshell follows commands whose changes to the state do not last.
func (r *runner) subshell(run func()) {
	outer, jumps := r.fork(), r.jumps
	r.jumps = map[string]*state{}
	run()
	r.state, r.jumps = outer, jumps
}

// choose follows the way that a condition takes, or both if it is unknown.
func (r *runner) choose(condition outcome, then, otherwise func()) {
	switch condition {
	case succeeds:
		then()
	case fails:
		otherwise()
	default:
		before := r.fork()
		then()
		afterThen := r.state
		r.state = before
		otherwise()
		r.state = afterThen.join(r.state)
	}
}

func (r *runner) binary(command *syntax.BinaryCmd) outcome {
	if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
		r.pipe(command.X, command.Y)
		return mayFail
	}
	left, right := r.statement(command.X), mayFail
	runRight := func() { right = r.statement(command.Y) }
	if command.Op == syntax.AndStmt {
		r.choose(left, runRight, func() {})
		return min(left, right)
	}
	r.choose(left, func() {}, runRight)
	return max(left, right)
}

func (r *runner) pipe(from, to *syntax.Stmt) {
	r.subshell(func() { r.statement(from) })
	r.stdin = unknown()
	if call := callOf(from); call != nil && len(call.Args) == 1 && call.Args[0].Lit() == "cat" &&
		len(from.Redirs) == 1 && from.Redirs[0].Op == syntax.Hdoc {
		r.stdin = r.hereDocument(from.Redirs[0])
	}
	r.subshell(func() { r.statement(to) })
}

// ifClause also follows an else, which is a clause with no condition.
func (r *runner) ifClause(clause *syntax.IfClause) {
	if clause != nil {
		r.choose(r.statements(clause.Cond), func() { r.statements(clause.Then) }, func() { r.ifClause(clause.Else) })
	}
}

func (r *runner) caseItems(subject text.Text, items []*syntax.CaseItem) {
	if len(items) == 0 {
		return
	}
	matched := fails
	for _, pattern := range items[0].Patterns {
		matched = max(matched, r.matches(subject, pattern))
	}
	r.choose(matched, func() {
		for i, item := range items {
			if r.statements(item.Stmts); item.Op == syntax.Resume {
				r.caseItems(subject, items[i+1:])
			}
			if item.Op != syntax.Fallthrough {
				break
			}
		}
	}, func() { r.caseItems(subject, items[1:]) })
}

var (
	// assigns matches arithmetic that sets a variable.
	assigns      = regexp.MustCompile(`=|\+\+|--`)
	variableName = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// forgetNamesIn forgets the variables that arithmetic may assign.
func (r *runner) forgetNamesIn(node syntax.Node) {
	r.forget(variableName.FindAllString(r.written(node), -1))
}

func (r *runner) forClause(clause *syntax.ForClause) {
	loop, isList := clause.Loop.(*syntax.WordIter)
	if !isList {
		r.forgetNamesIn(clause.Loop)
		r.repeat(func() { r.statements(clause.Do) })
		return
	}
	items := []text.Text{unknown()}
	if loop.InPos.IsValid() && !clause.Select {
		items = textsOf(r.fields(loop.Items))
	}
	r.catch("break", func() {
		for _, item := range items {
			pass := func() {
				r.set(loop.Name.Value, variable{item})
				r.statements(clause.Do)
			}
			if item.IsUnknown() {
				r.repeat(pass)
			} else {
				r.catch("continue", pass)
			}
		}
	})
}

// repeat follows a loop that runs an unknown number of times: once to learn
// what a pass changes, and once more with all of that unknown.
func (r *runner) repeat(pass func()) {
	maybePass := func() {
		r.choose(mayFail, func() { r.catch("break", func() { r.catch("continue", pass) }) }, func() {})
	}
	if !r.rehearsing {
		r.rehearsing = true
		maybePass()
		r.rehearsing = false
	}
	maybePass()
}

// leave ends the current path by break, continue or return.
func (r *runner) leave(keyword string) {
	if earlier := r.jumps[keyword]; earlier != nil {
		r.jumps[keyword] = earlier.join(r.fork())
	}
	r.state.ended = true
}

// catch follows some code, and then goes on with the paths that have left it by a keyword too.
func (r *runner) catch(keyword string, run func()) {
	outer := r.jumps[keyword]
	r.jumps[keyword] = &state{ended: true}
	run()
	r.state = r.state.join(r.jumps[keyword])
	r.jumps[keyword] = outer
}
