package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// lookUp returns the items that a parameter stands for before any operator,
// and whether they are a list. It returns nil if they are unknown.
func (r *runner) lookUp(parameter *syntax.ParamExp) (items variable, isList bool) {
	name, index := parameter.Param.Value, "0"
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		name, index = "@", strconv.Itoa(position-1)
	} else if name == "@" || name == "*" {
		name, index = "@", name
	} else if parameter.Index != nil {
		index = r.written(parameter.Index)
	}
	items = r.state.variables[name]
	if name == "PWD" {
		items = variable{text.Computed(r.state.dir, r.place(parameter))}
	}
	at, err := strconv.Atoi(index)
	switch {
	case items == nil || index == "@":
		return items, index == "@"
	case index == "*":
		separators := r.separators()
		return variable{text.Join(items, separators[:min(1, len(separators))])}, false
	case err != nil || at < 0:
		return nil, false
	case at < len(items) && !slices.ContainsFunc(items[:at], isUncounted):
		return items[at : at+1], false
	case slices.ContainsFunc(items, isUncounted):
		return nil, false
	}
	return variable{{}}, false
}

// isUncounted reports whether an item of an array may be any number of items.
// An unknown item that has a place is a word that someone wrote, and most
// likely one.
func isUncounted(item text.Text) bool {
	isOneWord := func() bool { return item.Place().File != nil && !strings.ContainsAny(item.Place().String(), "@*") }
	return item.String() == text.StandIn && !isOneWord()
}

func joinWords(words []text.Text) text.Text { return text.Join(words, " ") }

// A finding names the variables on the way to a value, but no more than
// maxTrail, and none that holds more than maxTrailedSize bytes. A trail grows
// with each append, and would come to cost more than the rest of the run.
const (
	maxTrail       = 8
	maxTrailedSize = 256
)

// parameter expands $name and its forms in braces.
func (r *runner) parameter(parameter *syntax.ParamExp, in quoting) word {
	if parameter.Param == nil || parameter.Excl {
		return r.unknownWord(parameter, in)
	}
	if isComputed(parameter) {
		return r.computed(parameter, in)
	}
	items, isList := r.lookUp(parameter)
	if parameter.Exp != nil {
		if result, replaces := r.operator(parameter, items, in); replaces {
			return result
		}
	}
	if items == nil {
		return r.unknownWord(parameter, in)
	}
	var w word
	for i, item := range items {
		if i > 0 {
			w = append(w, boundary)
		}
		item = r.usedBy(parameter, item)
		if isOneField := in != bare || !strings.ContainsAny(item.String(), r.separators()); isOneField && !isList {
			item = in.around(r.code, r.rangeOf(parameter), item)
		}
		w = append(w, r.expanded(item, in)...)
	}
	return w
}

// usedBy returns a variable's value with its use on the trail.
func (r *runner) usedBy(parameter *syntax.ParamExp, value text.Text) text.Text {
	r.spend(len(value.String()))
	at, code, name := r.place(parameter), r.code, parameter.Param.Value
	stop := text.Stop{
		Span: at.Span, Message: "it is used here, as $" + name,
		IsOnlyUse: func() bool { return isOnlyUse(code, name, value) },
	}
	switch place := value.Locate(text.Range{End: min(1, len(value.String()))}); {
	case value.String() == "":
		return text.Text{}
	case place.File == nil:
		return text.Computed(value.String(), at)
	case len(place.Trail) < maxTrail && len(value.String()) <= maxTrailedSize:
		return value.Via(stop)
	}
	return value.SharedIf(stop.IsShared)
}

// operator applies the operator of ${name:-word} and the like. It reports
// false if the result is the parameter's own value.
func (r *runner) operator(parameter *syntax.ParamExp, items variable, in quoting) (word, bool) {
	applies, written := mayFail, parameter.Exp.Word
	operator, hasColon := strings.CutPrefix(parameter.Exp.Op.String(), ":")
	// Without the colon the test is for an unset variable, and an empty one may be that.
	if items != nil && (hasColon || len(items) == 0 || joinWords(items).String() != "") {
		applies = isFilled(joinWords(items))
	}
	if operator != "+" {
		applies = applies.negated()
	}
	result := r.unknownWord(parameter, in)
	switch {
	case applies == fails, applies == mayFail && operator == "?":
		return nil, false
	case applies == succeeds && operator != "?" && !strings.Contains(r.written(parameter), `\`):
		result = r.operand(written, in)
	case operator == "-" || operator == "=":
		r.defaults[r.place(parameter).Span] = r.withDefaults(r.value(written))
	}
	if operator == "=" {
		r.set(parameter.Param.Value, variable{text.ReadOnly(result.plain())})
	}
	return result, true
}

// operand expands the word after an operator, where even plain text is split. It has no escapes.
func (r *runner) operand(operand *syntax.Word, in quoting) word {
	w := r.expanded(text.Text{}, in)
	for _, p := range r.parts(cmp.Or(operand, &syntax.Word{}).Parts, in) {
		// Inside the braces no quoting holds that a fix could rely on.
		p.text = text.ReadOnly(p.text)
		if !p.isQuoted {
			p.separators = cmp.Or(p.separators, r.separators())
		}
		w = append(w, p)
	}
	return w
}

var standIn = regexp.MustCompile(text.StandIn)

// withDefaults returns a word as it is when the environment sets none of the
// variables that have a default.
func (r *runner) withDefaults(word text.Text) text.Text {
	return word.Replace(standIn, func(at text.Range) text.Text {
		if fallback := r.defaults[word.Locate(at).Span]; fallback.String() != "" && r.spend(len(fallback.String())) {
			return fallback
		}
		return word.Slice(at.Start, at.End)
	})
}

// maxComputed bounds the text that goes into an expansion, since a replacement can square it.
const maxComputed = 1 << 10

// isComputed reports whether an expansion makes new text of a value, as ${F%.*} does.
func isComputed(parameter *syntax.ParamExp) bool {
	cuts := parameter.Exp != nil && strings.ContainsAny(parameter.Exp.Op.String(), "%#^,@")
	return cuts || parameter.Length || parameter.Slice != nil || parameter.Repl != nil
}

// computed expands such a parameter, or $'…'. It is unknown unless all that it names is known.
func (r *runner) computed(part syntax.WordPart, in quoting) word {
	isKnown, size := true, len(r.written(part))
	for node := range syntax.Preorder(part) {
		if inner, ok := node.(*syntax.ParamExp); ok && (inner.Index != nil || node != part && inner.Repl != nil) {
			isKnown = false
		}
	}
	environment := expand.FuncEnviron(func(name string) string {
		value := r.state.variables[name]
		if name == "IFS" {
			return r.separators()
		}
		// A piece of a secret would not be recognised as one.
		if len(value) != 1 || value[0].IsUnknown() || secret.IsName(name) || size+len(value[0].String()) > maxComputed {
			isKnown = false
			return ""
		}
		size += len(value[0].String())
		return value[0].String()
	})
	if isKnown {
		whole := &syntax.Word{Parts: []syntax.WordPart{part}}
		if s, err := expand.Literal(&expand.Config{Env: environment}, whole); err == nil && isKnown && r.spend(len(s)) {
			return r.expanded(text.Computed(s, r.place(part)), in)
		}
	}
	return r.unknownWord(part, in)
}
