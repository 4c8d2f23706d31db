package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A jump is a path that left by break, continue or return.
type jump struct {
	keyword string
	state   *state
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
	outer := r.takeJumps()
	for _, item := range items {
		pass := func() {
			r.set(loop.Name.Value, variable{item})
			r.statements(clause.Do)
		}
		if item.IsUnknown() {
			r.repeat(pass)
		} else {
			pass()
			r.arrive("continue")
		}
	}
	r.arrive("break")
	r.jumps = append(outer, r.jumps...)
}

// repeat follows a loop that runs an unknown number of times: once to learn
// what a pass changes, and once more with all of that unknown.
func (r *runner) repeat(pass func()) {
	outer := r.takeJumps()
	maybePass := func() {
		r.either(func() { pass(); r.arrive("continue"); r.arrive("break") }, func() {})
	}
	if !r.rehearsing {
		r.rehearsing = true
		maybePass()
		r.rehearsing = false
	}
	maybePass()
	r.jumps = append(outer, r.jumps...)
}

func (r *runner) takeJumps() []jump {
	jumps := r.jumps
	r.jumps = nil
	return jumps
}

func (r *runner) leave(keyword string) {
	r.jumps = append(r.jumps, jump{keyword, r.fork()})
	r.state.ended = true
}

// arrive joins the paths that left by a keyword to the current one.
func (r *runner) arrive(keyword string) {
	r.jumps = slices.DeleteFunc(slices.Clone(r.jumps), func(j jump) bool {
		if j.keyword == keyword {
			r.state = r.state.join(j.state)
		}
		return j.keyword == keyword
	})
}
