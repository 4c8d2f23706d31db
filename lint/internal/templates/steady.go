package templates

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/text"
)

// steadyText holds the functions whose random text can decide whether a
// manifest parses, such as an unquoted password that happens to be all digits,
// and the character that each one repeats instead.
var steadyText = map[string]string{"randAlphaNum": "r", "randAlpha": "r", "randAscii": "r", "randNumeric": "7"}

// SteadyPartial is the name of the file that holds SteadyDefinitions.
const SteadyPartial = "templates/_helmvet.tpl"

// SteadyDefinitions returns what the edits in [File.Steady] call. The real function
// still runs, so that it refuses what it would refuse.
func SteadyDefinitions() []byte {
	var definitions []byte
	for function, char := range steadyText {
		definitions = fmt.Appendf(definitions, `{{ define "helmvet.%s" }}{{ repeat (len (%[1]s .)) %q }}{{ end }}`, function, char)
	}
	return definitions
}

func (f *File) steadyEdits() []text.Edit {
	if !strings.Contains(f.Content, "randA") && !strings.Contains(f.Content, "randNumeric") {
		return nil
	}
	var edits []text.Edit
	for _, tree := range f.Trees() {
		walk(tree.Root, func(node parse.Node) {
			if function, ok := node.(*parse.IdentifierNode); ok && steadyText[function.Ident] != "" {
				span := f.Span(int(function.Pos), int(function.Pos)+len(function.Ident))
				edits = append(edits, text.Edit{Span: span, With: `include "helmvet.` + function.Ident + `"`})
			}
		})
	}
	return edits
}

// With returns the file's source after edits that do not overlap.
func (f *File) With(edits []text.Edit) string {
	if changed, ok := text.Apply(edits); ok && len(edits) > 0 {
		return changed[f.Path].Content
	}
	return f.Content
}

// volatileFunctions give another result each time, even after [File.Steady]. Names
// that start alike share an entry.
var volatileFunctions = []string{
	"randInt", "randBytes", "shuffle", "uuidv4", "now", "ago", "genPrivateKey", "genCA", "genS",
	"bcrypt", "htpasswd", "encryptAES", "keys", "values",
}

// IsVolatile reports whether two renders of the set may differ.
func (s *Set) IsVolatile() bool {
	volatile := false
	for _, trees := range s.Defined() {
		for _, tree := range trees {
			walk(tree.Root, func(node parse.Node) {
				if function, ok := node.(*parse.IdentifierNode); ok && !volatile {
					volatile = slices.ContainsFunc(volatileFunctions, func(name string) bool { return strings.HasPrefix(function.Ident, name) })
				}
			})
		}
	}
	return volatile
}
