package templates

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// fixedText holds the functions whose random text can decide whether a
// manifest parses, such as an unquoted password that happens to be all digits,
// and the character that each one repeats instead.
var fixedText = map[string]string{"randAlphaNum": "r", "randAlpha": "r", "randAscii": "r", "randNumeric": "7"}

// quickKey stands in for genPrivateKey. An RSA key takes seconds to make, in
// each render, and any other key is as good for a manifest.
const quickKey = `{{ define "helmvet.genPrivateKey" }}{{ genPrivateKey (ternary "ecdsa" . (eq (toString .) "rsa")) }}{{ end }}`

// FixedTextPartial returns the defines that the edits in [File.FixedText] call,
// or nothing if no file has any. The real function still runs, so that it
// refuses what it would refuse.
func (s *Set) FixedTextPartial() []byte {
	if !slices.ContainsFunc(s.names, func(name string) bool { return len(s.files[name].FixedText) > 0 }) {
		return nil
	}
	definitions := []byte(quickKey)
	for function, char := range fixedText {
		definitions = fmt.Appendf(definitions, `{{ define "helmvet.%s" }}{{ repeat (len (%[1]s .)) %q }}{{ end }}`, function, char)
	}
	return definitions
}

func (f *File) fixedTextEdits() []text.Edit {
	if !strings.Contains(f.Content, "randA") && !strings.Contains(f.Content, "randNumeric") &&
		!strings.Contains(f.Content, "genPrivateKey") {
		return nil
	}
	var edits []text.Edit
	for _, tree := range f.Trees() {
		for _, function := range nodesIn[*parse.IdentifierNode](tree.Root) {
			if fixedText[function.Ident] != "" || function.Ident == "genPrivateKey" {
				span := f.Span(int(function.Pos), int(function.Pos)+len(function.Ident))
				edits = append(edits, text.Edit{Span: span, With: `include "helmvet.` + function.Ident + `"`})
			}
		}
	}
	return edits
}
