package templates

import (
	"strings"
	"text/template/parse"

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
