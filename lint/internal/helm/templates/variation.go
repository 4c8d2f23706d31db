package templates

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A Variation is what two renders with the same values can differ by. Each one
// includes those before it.
type Variation int

// The variations.
const (
	Deterministic Variation = iota
	// ByChance shows in nearly any two renders.
	ByChance
	// ByClock may show only in a later render.
	ByClock
)

// variations holds the functions that give another result each time. Names
// that start alike share an entry.
var variations = map[string]Variation{
	"rand": ByChance, "shuffle": ByChance, "uuidv4": ByChance, "keys": ByChance, "values": ByChance,
	"genPrivateKey": ByChance, "genCA": ByChance, "genS": ByChance, "bcrypt": ByChance, "htpasswd": ByChance,
	"encryptAES": ByChance,
	"now":        ByClock, "ago": ByClock,
}

// Variation returns that of the set's files after their [File.FixedText].
func (s *Set) Variation() (most Variation) {
	for _, file := range s.files {
		most = max(most, file.variation())
	}
	return most
}

// VariationOf returns that of the strings in a Helm value, if tpl is given them.
func VariationOf(value any) (most Variation) {
	for _, s := range helm.StringsIn(value) {
		if strings.Contains(s, "{{") {
			most = max(most, NewFile("tpl", s).variation())
		}
	}
	return most
}

func (f *File) variation() (most Variation) {
	for _, tree := range f.Trees() {
		for _, function := range nodesIn[*parse.IdentifierNode](tree.Root) {
			isFixed := f.FixedText != nil && fixedText[function.Ident] != ""
			for start, variation := range variations {
				if !isFixed && strings.HasPrefix(function.Ident, start) {
					most = max(most, variation)
				}
			}
		}
	}
	return most
}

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
