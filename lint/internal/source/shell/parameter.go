package shell

import (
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
	at := r.place(parameter)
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
	var words []word
	for i, item := range items {
		r.spend(len(item.String()))
		if i > 0 {
			words = append(words, placeholder(markBoundary))
		}
		code, value := r.code, item
		stop := text.Stop{
			Span: at.Span, Message: "it is used here, as $" + parameter.Param.Value,
			IsOnlyUse: func() bool { return isOnlyUse(code, parameter.Param.Value, value) },
		}
		switch place := item.Locate(text.Range{End: min(1, len(item.String()))}); {
		case item.String() == "":
			item = text.Text{}
		case place.File == nil:
			item = text.Computed(item.String(), at)
		case len(place.Trail) < maxTrail && len(item.String()) <= maxTrailedSize:
			item = item.Via(stop)
		default:
			item = item.SharedIf(stop.IsShared)
		}
		// What a fix puts around the value goes around the expansion, and not into the variable.
		isOneField := in != bare || !strings.ContainsAny(item.String(), r.separators())
		if whole := r.rangeOf(parameter); isOneField && !isList {
			item = text.Concat(in.insertionPoint(r.code, whole.Start), item, in.insertionPoint(r.code, whole.End))
		}
		if words = append(words, expanded(item, in)); isList && in != bare && item.String() == "" {
			words = append(words, placeholder(markEmpty))
		}
	}
	return concat(words...)
}

// parameterUse takes the whole name, so that $TAG_PREFIX is no use of TAG.
var parameterUse = regexp.MustCompile(`\$\{?([A-Za-z_]\w*|[\d@*])`)

// operator applies the operator of ${name:-word} and the like. It reports
// false if the result is the parameter's own value.
func (r *runner) operator(parameter *syntax.ParamExp, items variable, in quoting) (word, bool) {
	filled := mayFail
	if items != nil {
		filled = isFilled(joinWords(items))
	}
	operator := parameter.Exp.Op.String()
	// Without the colon the test is for an unset variable, and an empty one may be that.
	if filled == fails && !strings.HasPrefix(operator, ":") && len(items) > 0 {
		filled = mayFail
	}
	switch operator = strings.TrimPrefix(operator, ":"); {
	case operator == "?" && filled != fails, (operator == "-" || operator == "=") && filled == succeeds:
		return word{}, false
	case operator == "+" && filled == fails:
		return word{}, true
	case operator == "+" && filled == succeeds, operator == "-" && filled == fails:
		return r.operand(parameter.Exp.Word, in), true
	case operator == "-" || operator == "=":
		fallback := r.value(parameter.Exp.Word)
		r.defaults[r.place(parameter).Span] = fallback
		if operator == "=" && filled == fails {
			r.set(parameter.Param.Value, variable{fallback})
			return expanded(fallback, in), true
		} else if operator == "=" {
			r.set(parameter.Param.Value, variable{text.Unknown(r.place(parameter))})
		}
	}
	return r.unknownWord(parameter, in), true
}

// operand expands the word after an operator, where even plain text is split.
func (r *runner) operand(operand *syntax.Word, in quoting) word {
	if operand == nil {
		return word{}
	}
	result := r.parts(operand.Parts, in)
	// Inside the braces no quoting holds that a fix could rely on.
	result.text = text.ReadOnly(result.text)
	result.marks = strings.Map(func(mark rune) rune {
		if strings.ContainsRune(activeMarks+string(markBare), mark) {
			return markExpanded
		}
		return mark
	}, result.marks)
	return result
}

// withDefaults returns a word as it is when the environment sets none of the
// variables that have a default.
func (r *runner) withDefaults(word text.Text) text.Text {
	for range maxDepth {
		start := strings.Index(word.String(), text.StandIn)
		if start < 0 {
			break
		}
		end := start + len(text.StandIn)
		fallback := r.defaults[word.Locate(text.Range{Start: start, End: end}).Span]
		if fallback.String() == "" {
			break
		}
		word = text.Concat(word.Slice(0, start), fallback, word.Slice(end, len(word.String())))
	}
	return word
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
			return expanded(text.Computed(s, r.place(part)), in)
		}
	}
	return r.unknownWord(part, in)
}
