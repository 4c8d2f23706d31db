package shell

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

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
		earlier, known := r.state.variables[name]
		if !known {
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
