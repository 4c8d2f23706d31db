package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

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
	case "pushd":
		r.set("DIRSTACK", append(variable{text.Plain(r.state.dir)}, r.state.variables["DIRSTACK"]...))
		return r.changeDir(arguments), true
	case "cd":
		return r.changeDir(arguments), true
	case "popd":
		stack := r.state.variables["DIRSTACK"]
		if len(stack) == 0 || len(words) > 0 {
			stack = variable{unknown()}
		}
		r.set("DIRSTACK", stack[1:])
		return r.changeDir(stack[:1]), true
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

func (r *runner) changeDir(arguments []text.Text) outcome {
	dir := text.StandIn
	if at := slices.IndexFunc(arguments, func(t text.Text) bool { return !strings.HasPrefix(t.String(), "-") }); at >= 0 {
		dir = r.state.resolve(r.withDefaults(arguments[at]).String())
	}
	r.state.dir = dir
	if !r.snapshot.Exists(dir) {
		return mayFail
	}
	return succeeds
}

func (r *runner) shift(words []string) {
	count, err := strconv.Atoi(append(words, "1")[0])
	arguments := r.state.variables["@"]
	if err != nil || count < 0 || count > len(arguments) || slices.ContainsFunc(arguments[:count], isUncounted) {
		r.state.variables["@"] = nil
	} else {
		r.state.variables["@"] = arguments[count:]
	}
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
	if clean := workspace.Clean(name); r.inCheckout(name) && !r.files.isChanged(name) && !r.repository.Ignored(clean) {
		if file, err := r.snapshot.Read(clean); err != nil {
			r.missing++
		} else if r.includeFile(name, file) {
			return
		}
	}
	r.files.anyMayAppear = true
	r.forgetAllButPaths()
}

func (r *runner) includeFile(name string, file *text.File) (parsed bool) {
	if !slices.Contains(r.found.Files, file.Path) {
		r.found.Files = append(r.found.Files, file.Path)
	}
	caller, defined := r.state.variables["BASH_SOURCE"], len(r.functions)
	r.state.variables["BASH_SOURCE"], r.including = variable{text.Plain(name)}, append(r.including, name)
	r.catch("return", func() { parsed = r.runText(file.Text()) })
	r.state.variables["BASH_SOURCE"], r.including = caller, r.including[:len(r.including)-1]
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
