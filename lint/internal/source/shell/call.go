package shell

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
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
		// Assignments before a command last only as long as it runs.
		for _, assignment := range call.Assigns {
			defer r.restore(assignment.Name.Value, r.state.variables[assignment.Name.Value])
			r.assign(assignment)
		}
		r.callFunction(f, arguments)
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

// builtin follows the commands that change the shell's own state.
func (r *runner) builtin(name string, arguments []text.Text) (outcome, bool) {
	words := stringsOf(arguments)
	switch name {
	case ":", "true":
		return succeeds, true
	case "false":
		return fails, true
	case "test":
		return r.test(arguments), true
	case "[":
		return r.test(arguments[:max(len(arguments)-1, 0)]), true
	case "cd", "pushd":
		return r.changeDir(name, arguments), true
	case "popd":
		r.state.dir = text.StandIn
		if last := len(r.state.dirStack) - 1; last >= 0 && len(words) == 0 {
			r.state.dir, r.state.dirStack = r.state.dirStack[last], r.state.dirStack[:last]
		}
		return succeeds, true
	case "exit":
		r.state.ended = true
	case "return", "break", "continue":
		r.leave(name)
	case "shift":
		r.shift(words)
	case "set":
		if len(words) > 0 && (slices.Contains(words, "--") || !strings.ContainsAny(words[0], "-+")) {
			delete(r.state.variables, "@")
		}
	case "read", "readarray", "mapfile", "getopts", "unset":
		r.forget(append(words, "REPLY", "MAPFILE", "OPTARG", "OPTIND"))
	case "printf":
		if len(words) < 2 || words[0] != "-v" {
			return mayFail, false
		}
		r.forget(words[1:2])
	case "source", ".":
		r.include(arguments)
	case "eval":
		r.eval(joinWords(arguments))
	default:
		return mayFail, false
	}
	return mayFail, true
}

func (r *runner) forget(names []string) {
	for _, name := range names {
		name, _, _ = strings.Cut(name, "[")
		delete(r.state.variables, name)
	}
}

func (r *runner) changeDir(name string, arguments []text.Text) outcome {
	if name == "pushd" {
		r.state.dirStack = append(r.state.dirStack, r.state.dir)
	}
	dir := text.StandIn
	if at := slices.IndexFunc(arguments, func(t text.Text) bool { return !strings.HasPrefix(t.String(), "-") }); at >= 0 {
		dir = r.state.resolve(r.withDefaults(arguments[at]).String())
	}
	r.state.dir = dir
	if _, err := os.Stat(dir); err != nil {
		return mayFail
	}
	return succeeds
}

func (r *runner) shift(words []string) {
	count, err := strconv.Atoi(append(words, "1")[0])
	arguments := r.state.variables["@"]
	if err != nil || count < 0 || count > len(arguments) || slices.ContainsFunc(arguments[:count], isUncounted) {
		arguments = nil
	} else {
		arguments = arguments[count:]
	}
	r.restore("@", arguments)
}

// include follows a sourced file, if it will be what it is now.
func (r *runner) include(arguments []text.Text) {
	name := text.StandIn
	if len(arguments) == 1 {
		name = r.state.resolve(r.withDefaults(arguments[0]).String())
	}
	if slices.Contains(r.including, name) {
		return
	}
	followed := false
	if clean := workspace.Clean(name); r.inCheckout(name) && !r.files.isChanged(name) && !r.repository.Ignored(clean) {
		if file, err := r.fs.Read(clean); err != nil {
			r.missing++
		} else {
			followed = r.includeFile(name, file)
		}
	}
	if !followed {
		r.files.anyMayAppear = true
		r.forgetAllButPaths()
	}
}

func (r *runner) includeFile(name string, file *text.File) bool {
	if !slices.Contains(r.found.Files, file.Path) {
		r.found.Files = append(r.found.Files, file.Path)
	}
	caller, jumps, defined := r.state.variables["BASH_SOURCE"], r.takeJumps(), len(r.functions)
	r.state.variables["BASH_SOURCE"] = variable{text.Plain(name)}
	r.including = append(r.including, name)

	parsed := r.runText(file.Text())
	r.arrive("return")

	r.including, r.jumps = r.including[:len(r.including)-1], jumps
	r.restore("BASH_SOURCE", caller)
	// Those that this script does not call are checked when their own file is read.
	for _, f := range r.functions[defined:] {
		f.called = true
	}
	return parsed
}

func (r *runner) eval(code text.Text) {
	if r.depth >= maxDepth {
		return
	}
	r.depth++
	r.runText(code)
	r.depth--
	if strings.HasPrefix(code.String(), text.StandIn) {
		r.forgetAllButPaths()
	}
}

// pathPrintedBy knows the programs with which scripts find their own place.
func (r *runner) pathPrintedBy(program string, arguments []string) string {
	operands := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return strings.HasPrefix(word, "-") })
	switch {
	case program == "pwd":
		return r.state.dir
	case program == "git" && slices.Equal(arguments, []string{"rev-parse", "--show-toplevel"}) && r.inCheckout(r.state.dir):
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
