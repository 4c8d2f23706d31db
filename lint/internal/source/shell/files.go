package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// files tracks how the disk may differ, by the time a command runs, from the
// checkout that helmvet sees.
type files struct {
	// changed holds patterns of the absolute paths that may have been written.
	changed []string
	// doubted holds the absolute paths that the script tests for.
	doubted []string
	// anyMayAppear says that a program has run which may have made any file.
	anyMayAppear bool
}

// change notes that a file, or the files that match a pattern, may be written.
func (f *files) change(dir, name string) {
	name = strings.ReplaceAll(name, text.StandIn, "*")
	switch {
	case strings.Trim(name, "*") == "":
		return
	case dir == text.StandIn || strings.HasPrefix(name, "*/"):
		name = path.Base(name)
	default:
		name = (&state{dir: dir}).resolve(name)
	}
	f.changed = append(f.changed, name)
}

// isChanged reports whether the file at an absolute path may have been written.
func (f *files) isChanged(name string) bool {
	return slices.ContainsFunc(f.changed, func(pattern string) bool {
		whole, _ := path.Match(pattern, name) // What is no pattern can still be equal.
		base, _ := path.Match(pattern, path.Base(name))
		return pattern == name || whole || base
	})
}

// readers are programs that write no file, unless their output is redirected.
var readers = []string{
	"awk", "base64", "basename", "cat", "cut", "date", "diff", "dirname", "echo", "grep", "head", "helmvet", "jq",
	"kubeconform", "kubectl", "ls", "mkdir", "oc", "printenv", "printf", "pwd", "readlink", "realpath", "shopt",
	"sleep", "sort", "tail", "tr", "trap", "type", "wait", "wc", "which", "yamllint",
}

func writesNothing(program string, arguments []string) bool {
	switch program {
	case "sed", "yq":
		return !slices.ContainsFunc(arguments, func(word string) bool {
			return strings.HasPrefix(word, "--in") ||
				strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "i")
		})
	case "git":
		return len(arguments) > 0 && slices.Contains([]string{"describe", "log", "rev-parse", "status"}, arguments[0])
	case "command":
		return slices.Contains(arguments, "-v")
	}
	return slices.Contains(readers, program)
}

// otherProgram notes what a program that helmvet does not follow may do.
func (r *runner) otherProgram(name string, arguments []field) {
	program, words := path.Base(name), stringsOf(textsOf(arguments))
	if writesNothing(program, words) {
		return
	}
	r.files.anyMayAppear = true
	if program == "cp" && len(arguments) > 1 {
		target := words[len(words)-1]
		for _, copied := range words[:len(words)-1] {
			r.files.change(r.state.dir, target+"/"+path.Base(copied))
		}
		arguments = arguments[len(arguments)-1:]
	}
	for _, argument := range arguments {
		word := argument.text.String()
		r.files.change(r.state.dir, argument.glob)
		r.files.change(r.state.dir, word[strings.LastIndexByte(word, '=')+1:])
	}
	if slices.Contains([]string{"bash", "docker", "podman", "sh", "ssh", "su", "xargs"}, program) {
		r.reportSkipped(joinWords(textsOf(arguments)), "helmvet does not follow what "+program+" runs")
	}
}

func (r *runner) inCheckout(name string) bool {
	return name != text.StandIn && workspace.Within(workspace.Clean(name), workspace.Clean(r.root))
}

// mayAppear reports whether a file that is missing may be there when the
// script runs.
func (r *runner) mayAppear(name string) bool {
	return r.files.anyMayAppear && !r.isSlip(name) || !r.inCheckout(name) || r.files.isChanged(name) ||
		r.repository.Ignored(workspace.Clean(name)) ||
		slices.ContainsFunc(r.files.doubted, func(tested string) bool {
			return name == tested || strings.HasPrefix(name, tested+"/")
		})
}

// isSlip reports whether the path of a file in the repository differs from a name by a slip in one word.
func (r *runner) isSlip(name string) bool {
	wordsOf := func(name string) []string {
		return strings.FieldsFunc(name, func(char rune) bool { return strings.ContainsRune("/._-", char) })
	}
	words := wordsOf(workspace.Clean(name))
	return slices.ContainsFunc(r.repository.Files, func(file string) bool {
		others, slips := wordsOf(file), 0
		return slices.EqualFunc(words, others, func(word, other string) bool {
			if word != other {
				slips++
			}
			// Names with digits, such as eu1 and eu2, are alike on purpose.
			return word == other || !strings.ContainsAny(word+other, "0123456789") && spelling.Closest(word, []string{other}) != ""
		}) && slips == 1
	})
}
