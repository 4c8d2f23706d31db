package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

type function struct {
	name string
	body *syntax.Stmt
	code text.Text
	// shadowed holds the caller's value of each local variable during a call:
	// nil for one that is unknown.
	shadowed        map[string]variable
	called, running bool
}

func (r *runner) define(declaration *syntax.FuncDecl) {
	if declaration.Name != nil {
		r.functions = append(r.functions, &function{name: declaration.Name.Value, body: declaration.Body, code: r.code})
	}
}

func (r *runner) function(name string) *function {
	for _, f := range slices.Backward(r.functions) {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (r *runner) callFunction(f *function, arguments variable) {
	if f.running || r.depth >= maxDepth {
		return
	}
	f.called = f.called || !r.rehearsing
	f.running, f.shadowed = true, map[string]variable{}
	code, jumps, caller := r.code, r.takeJumps(), r.current
	r.code, r.current = f.code, f
	r.depth++

	r.makeLocal("@")
	r.state.variables["@"] = arguments
	r.statement(f.body)
	r.arrive("return")
	for name, outer := range f.shadowed {
		r.restore(name, outer)
	}

	r.depth--
	r.code, r.jumps, r.current, f.running = code, jumps, caller, false
}

func (r *runner) makeLocal(name string) {
	if r.current == nil {
		return
	}
	if _, already := r.current.shadowed[name]; !already {
		r.current.shadowed[name] = r.state.variables[name]
	}
}

func (r *runner) restore(name string, value variable) {
	if value == nil {
		delete(r.state.variables, name)
	} else {
		r.state.variables[name] = value
	}
}

// runUncalled follows the functions that nothing has called. Their caller may
// first have changed any variable, except those that lead into the checkout.
func (r *runner) runUncalled() {
	// They may be called at any time, from any folder, or never.
	files, dirIsGuess := r.files, r.dirIsGuess
	defer func() { r.files, r.dirIsGuess = files, dirIsGuess }()
	r.files.anyMayAppear, r.dirIsGuess, r.state.ended = true, true, false
	r.forgetAllButPaths()
	// The rehearsal learns the repositories that any of them adds, and the files that any writes.
	for _, r.rehearsing = range []bool{true, false} {
		// Callers tend to stand after what they call.
		for _, f := range slices.Backward(slices.Clone(r.functions)) {
			if !f.called {
				r.subshell(func() { r.callFunction(f, variable{unknown()}) })
			}
		}
	}
}
