package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
)

// maxComputed bounds the text that goes into an expansion, since a replacement can square it.
const maxComputed = 1 << 10

// isComputed reports whether an expansion makes new text of a value, as ${F%.*} does.
func isComputed(parameter *syntax.ParamExp) bool {
	cuts := parameter.Exp != nil && strings.ContainsAny(parameter.Exp.Op.String(), "%#^,@")
	return cuts || parameter.Length || parameter.Slice != nil || parameter.Repl != nil
}

// computed expands such a parameter, which is unknown unless all that it names is known.
func (r *runner) computed(parameter *syntax.ParamExp, in quoting) word {
	isKnown, size := parameter.Index == nil, len(r.written(parameter))
	for node := range syntax.Preorder(parameter) {
		if inner, isParameter := node.(*syntax.ParamExp); isParameter && inner != parameter && inner.Repl != nil {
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
		whole := &syntax.Word{Parts: []syntax.WordPart{parameter}}
		if s, err := expand.Literal(&expand.Config{Env: environment}, whole); err == nil && isKnown && r.spend(len(s)) {
			return expanded(text.Computed(s, r.place(parameter)), in)
		}
	}
	return r.unknownWord(parameter, in)
}
