package values

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// reportIgnored reports the documents of a layer that Helm does not read.
func (m *Merged) reportIgnored(documents []*yamlpos.Node) {
	for _, document := range documents {
		if len(document.Entries) > 0 {
			m.ignored, m.Problems = append(m.ignored, document), append(m.Problems, ignoredDocument(document))
		}
	}
}

// Ignored finds a value that the chart lacks in a document that Helm ignores.
// It returns the problem of that document, as it is and as the error that it
// turns out to be.
func (m *Merged) Ignored(missing lint.Path) (warning, failure problem.Problem, found bool) {
	for _, document := range m.ignored {
		if entry := entryAt(document, missing); entry != nil {
			return ignoredDocument(document), ignoredKey(missing, entry, lint.Error), true
		}
	}
	return warning, failure, false
}

// ignoredDocument shows what is lost by one key, to its innermost part.
func ignoredDocument(document *yamlpos.Node) problem.Problem {
	var path lint.Path
	for node := document; len(node.Entries) == 1 || len(path) == 0; node = node.Entries[0].Value {
		path = path.Key(helmKey(node.Entries[0].Key))
	}
	return ignoredKey(path, document.Entries[0], "")
}

func ignoredKey(path lint.Path, entry *yamlpos.Entry, severity lint.Severity) problem.Problem {
	return problem.Problem{
		Rule: rule.IgnoredDocument, Severity: severity, Key: path, At: entry.Key.Place(),
		Message: fmt.Sprintf("%s comes after a --- line, and only the first document is read (Helm 4 reads all documents of a -f file)", path),
		Help:    "move these values into the first document, or into a file of their own",
	}
}

// addByHelm4 merges all documents of a values file. Those that yamlpos has
// found only give the places.
func (m *Merged) addByHelm4(layer *Layer, documents []*yamlpos.Node, positionErr *yamlpos.Error) {
	stored := []byte(layer.Text.String())
	if file := layer.Text.Place().File; file != nil && file.Content == layer.Text.String() {
		stored = file.Bytes()
	}
	given, err := helm.ReadValues4(stored)
	switch {
	case err != nil:
		m.reportYAML(layer, cmp.Or(positionErr, placeHelm4Error(layer.Text.String(), stored, documents, err)), err.Error())
		return
	case len(documents) == 1:
		m.recordDocument(layer, given, documents[0])
	default:
		// With no place, for what only Helm can parse.
		if positionErr != nil {
			m.recordDocument(layer, given, nil)
		}
		for _, document := range documents {
			var own map[string]any
			if yaml.Unmarshal([]byte(document.Document().String()), &own) == nil {
				m.recordDocument(layer, own, document)
			}
		}
		dropCiphertext(given)
	}
	helm.Overlay(m.Values, given)
}

// beyondHelm4 matches what is YAML, but breaks when a file is cut at each --- line.
var beyondHelm4 = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(%[^\r\n]*|---[ \t]*[^\s#][^\r\n]*)`) })

func placeHelm4Error(s string, stored []byte, documents []*yamlpos.Node, err error) *yamlpos.Error {
	if !utf8.Valid(stored) && utf8.ValidString(s) {
		return &yamlpos.Error{Message: "Helm 4 cannot read a values file in UTF-16; save it as UTF-8"}
	}
	if at := beyondHelm4().FindStringIndex(s); at != nil {
		message := "Helm 4 takes nothing but a comment after ---; start the values on the next line"
		if s[at[0]] == '%' {
			message = "Helm 4 takes no directive in a values file; remove this line"
		}
		return &yamlpos.Error{Range: text.Range{Start: at[0], End: at[1]}, Message: message}
	}
	for _, document := range documents {
		if own := yaml.Unmarshal([]byte(document.Document().String()), &map[string]any{}); own != nil {
			return placeError(document, own)
		}
	}
	return placeError(nil, err)
}

// addObject merges a --set-json that is one whole object.
func (m *Merged) addObject(layer *Layer) {
	var given map[string]any
	if err := json.Unmarshal([]byte(layer.Text.String()), &given); err != nil {
		m.reportSyntax(layer, problem.Problem{
			Rule: rule.SetSyntax, At: layer.Text.Place(),
			Message: "this starts like a JSON object, but is not valid JSON", Help: jsonHelp,
		})
		return
	}
	var document *yamlpos.Node
	if documents, _ := yamlpos.Parse(layer.Text); len(documents) > 0 { // Nearly all JSON is YAML.
		document = documents[0]
	}
	m.recordDocument(layer, given, document)
	helm.Overlay(m.Values, given)
}

// entryAt follows the keys of a path, without its indexes. It returns nil if one is absent.
func entryAt(node *yamlpos.Node, path lint.Path) *yamlpos.Entry {
	for _, step := range path.Parent() {
		if !step.IsIndex {
			node = node.Get(step.Key)
		}
	}
	return node.Entry(path.Last().Key)
}
