package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// wrappers are programs that run the command in their arguments, here.
var wrappers = []string{"command", "env", "exec", "microk8s", "nice", "nohup", "retry", "sudo", "time", "timeout"}

// call follows a simple command.
func (r *runner) call(call *syntax.CallExpr) outcome {
	fields := r.fields(call.Args)
	if len(fields) == 0 {
		for _, assignment := range call.Assigns {
			r.assign(assignment)
		}
		return mayFail
	}
	name, arguments := fields[0].text.String(), textsOf(fields[1:])
	if f := r.function(name); f != nil && !f.running {
		r.callFunction(f, arguments, call.Assigns)
		return mayFail
	}
	if result, isBuiltin := r.builtin(name, arguments); isBuiltin {
		return result
	}
	r.printed = append(r.printed, r.pathPrintedBy(name, stringsOf(arguments)))

	at := slices.IndexFunc(fields, r.isHelm)
	if at == 0 || at > 0 && slices.Contains(wrappers, path.Base(name)) {
		r.helm(call.Args, fields[at:])
	} else {
		r.otherProgram(name, fields[1:])
	}
	if name == "mkdir" {
		return succeeds
	}
	return mayFail
}

func stringsOf(texts []text.Text) []string {
	words := make([]string, len(texts))
	for i, t := range texts {
		words[i] = t.String()
	}
	return words
}

// isHelm also takes a variable such as $HELM or $HELM_BIN at its word.
func (r *runner) isHelm(f field) bool {
	if f.text.String() != text.StandIn {
		return helmcli.IsHelm(f.text.String())
	}
	name := strings.ToLower(strings.Trim(r.written(f.from), `"${}`))
	return helmcli.IsHelm(r.withDefaults(f.text).String()) ||
		slices.Contains([]string{"helm", "helm_bin", "helm_binary", "helm_cmd", "helm_exe"}, name)
}

// pathPrintedBy knows the programs with which scripts find their own place.
func (r *runner) pathPrintedBy(program string, arguments []string) string {
	operands := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return strings.HasPrefix(word, "-") })
	switch {
	case program == "pwd":
		return r.state.dir
	case program == "git" && slices.Equal(arguments, []string{"rev-parse", "--show-toplevel"}) &&
		r.inCheckout(r.state.dir):
		return r.root
	case len(operands) != 1 || strings.Contains(operands[0], text.StandIn):
	case program == "dirname":
		return path.Dir(strings.TrimSuffix(operands[0], "/"))
	case program == "basename":
		return path.Base(operands[0])
	case program == "realpath" && len(arguments) == 1, program == "readlink" && len(arguments) > 1:
		return r.state.resolve(operands[0])
	}
	return text.StandIn
}

type function struct {
	name            string
	body            *syntax.Stmt
	code            text.Text
	called, running bool
}

func (r *runner) function(name string) *function {
	for _, f := range slices.Backward(r.functions) {
		if f.name == name {
			return f
		}
	}
	return nil
}

// callFunction follows a call. The assignments before it last only as long as it runs.
func (r *runner) callFunction(f *function, arguments variable, assignments []*syntax.Assign) {
	if r.depth >= maxDepth {
		return
	}
	code, outer := r.code, r.shadowed
	r.shadowed = map[string]variable{"@": r.state.variables["@"]}
	for _, assignment := range assignments {
		r.makeLocal(assignment.Name.Value)
		r.assign(assignment)
	}
	f.called, f.running = f.called || !r.rehearsing, true
	r.code, r.state.variables["@"] = f.code, arguments
	r.depth++
	r.catch("return", func() { r.statement(f.body) })
	r.depth--
	maps.Copy(r.state.variables, r.shadowed)
	r.code, r.shadowed, f.running = code, outer, false
}

func (r *runner) makeLocal(name string) {
	if _, already := r.shadowed[name]; !already && r.shadowed != nil {
		r.shadowed[name] = r.state.variables[name]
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
				r.subshell(func() { r.callFunction(f, variable{unknown()}, nil) })
			}
		}
	}
}
