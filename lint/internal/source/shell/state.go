package shell

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// A state is what is known at one point of a script, whichever way led there.
type state struct {
	// variables has nil for those that are unknown. The arguments are the array "@",
	// and the folders that popd goes back to are DIRSTACK.
	variables map[string]variable
	// dir is an absolute path, or a stand-in.
	dir string
	// ended says that no way leads here.
	ended bool
}

// A variable is the items of an array, or the one value of any other. An item
// that is only a stand-in may be any number of items.
type variable []text.Text

// join returns what holds whichever of the two states was reached. It may
// reuse either.
func (s *state) join(other *state) *state {
	if other.ended {
		return s
	}
	if s.ended {
		return other
	}
	for name, own := range s.variables {
		s.variables[name] = own.shared(other.variables[name])
	}
	if s.dir != other.dir {
		s.dir = text.StandIn
	}
	return s
}

// shared returns what two values of a variable have in common, or nil. Scripts often
// add flags to a list under a condition, and the flags before those still count.
func (v variable) shared(other variable) variable {
	same := 0
	for same < min(len(v), len(other)) && v[same].String() == other[same].String() {
		same++
	}
	switch {
	case other != nil && same == len(v) && same == len(other):
		return v
	case same > 0:
		return append(slices.Clip(v[:same]), unknown())
	}
	return nil
}

// resolve returns the absolute form of a path, or a stand-in.
func (s *state) resolve(path string) string {
	switch {
	case strings.Contains(path, text.StandIn):
		return text.StandIn
	case filepath.IsAbs(path) || strings.HasPrefix(path, "/"):
		return filepath.ToSlash(filepath.Clean(path))
	case s.dir == text.StandIn:
		return text.StandIn
	}
	return filepath.ToSlash(filepath.Join(s.dir, path))
}

func (r *runner) set(name string, value variable) {
	size := len(value)
	for _, item := range value {
		size += len(item.String())
	}
	if !r.spend(size) || size > maxValueSize {
		delete(r.state.variables, name)
		return
	}
	if secret.IsName(name) && len(value) == 1 && !value[0].IsUnknown() && !strings.HasPrefix(value[0].String(), r.root) {
		r.addSecret(value[0])
	}
	r.state.variables[name] = value
}

func (r *runner) assign(assignment *syntax.Assign) {
	name := assignment.Name.Value
	value := variable{}
	switch {
	case assignment.Array != nil:
		words := make([]*syntax.Word, len(assignment.Array.Elems))
		for i, element := range assignment.Array.Elems {
			if words[i] = element.Value; element.Index != nil {
				delete(r.state.variables, name)
				return
			}
		}
		value = append(value, textsOf(r.fields(words))...)
	case assignment.Index != nil:
		r.value(assignment.Value)
		delete(r.state.variables, name)
		return
	default:
		value = variable{r.value(assignment.Value)}
	}
	if assignment.Append {
		earlier := r.state.variables[name]
		if earlier == nil {
			earlier = variable{text.Unknown(r.place(assignment.Name))}
		}
		if assignment.Array == nil && len(earlier) > 0 {
			value = slices.Concat(variable{text.Concat(earlier[0], value[0])}, earlier[1:])
		} else {
			value = slices.Concat(earlier, value)
		}
	}
	r.set(name, value)
}

// declare follows export, local, readonly, declare and typeset.
func (r *runner) declare(clause *syntax.DeclClause) {
	isLocal := clause.Variant.Value != "export" && clause.Variant.Value != "readonly"
	var options []byte
	for _, argument := range clause.Args {
		if argument.Name == nil {
			if word := r.value(argument.Value).String(); strings.HasPrefix(word, "-") {
				options = append(options, word...)
			} else {
				r.forgetAllButPaths() // as in export $(cat .env)
			}
			continue
		}
		name := argument.Name.Value
		if isLocal && !bytes.ContainsRune(options, 'g') {
			r.makeLocal(name)
		}
		if !argument.Naked {
			r.assign(argument)
		}
		if bytes.ContainsRune(options, 'n') && clause.Variant.Value != "export" {
			r.forgetTarget(name)
		}
		// These options change what an assignment means.
		if bytes.ContainsAny(options, "Ailnu") || argument.Naked && isLocal {
			delete(r.state.variables, name)
		}
	}
}

// forgetTarget is for a name that stands for another variable, which it may then set.
func (r *runner) forgetTarget(reference string) {
	if target := r.state.variables[reference]; len(target) == 1 && !target[0].IsUnknown() {
		r.forget([]string{target[0].String()})
	} else {
		r.forgetAllButPaths()
	}
}

// forgetAllButPaths is for code that is out of sight. It may set anything, but
// is unlikely to move the checkout.
func (r *runner) forgetAllButPaths() {
	maps.DeleteFunc(r.state.variables, func(name string, value variable) bool {
		return name != "@" && (len(value) != 1 || !strings.HasPrefix(value[0].String(), r.root))
	})
}

// handsOn matches what gives a script's variables to code that is out of sight.
var handsOn = regexp.MustCompile(`(?m)(^|[;&|(])\s*(source|\.|eval)\s|allexport|\bset\s+-\w*a|\$\{!|\s-n\s+\w+=`)

// isOnlyUse reports whether nothing else reads the value of a variable. It has to
// be written in the same code, which only assigns the variable apart from this use.
func isOnlyUse(code text.Text, name string, value text.Text) bool {
	s := code.String()
	if own, at := code.Place(), value.Place(); !syntax.ValidName(name) || at.File != own.File || at.Start < own.Start {
		return false
	}
	// Plain data may be for any program: the environment can have exported its name, as it does NO_PROXY.
	if !strings.ContainsAny(value.String(), `={["'`) {
		return false
	}
	mentions := regexp.MustCompile(`(?:\$\{?[#!]?|[\s(])`+name+`\b`).FindAllString("\n"+s, -1)
	assignment := regexp.MustCompile(`(?m)(?:^|[;&(]|\b(?:then|else|do|local|readonly)\s)[ \t]*` + name + `\+?=`)
	assignments := assignment.FindAllString(s, -1)
	return len(assignments) > 0 && len(mentions) == len(assignments)+1 && !handsOn.MatchString(s)
}
