package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// Names reports whether the schema has the last key of a path among its
// properties. One that merely allows any key there does not name it.
func (s *Schema) Names(path lint.Path) bool {
	var parent Description
	s.Describe(path.Parent(), &parent)
	return len(path) > 0 && !path.Last().IsIndex && slices.Contains(parent.Keys, path.Last().Key)
}

// A Description is what schemas say of one value.
type Description struct {
	Text    string
	Shapes  []lint.Shape
	Choices []any
	// Keys are those that a map there may have.
	Keys []string
}

// Describe adds what the schema says of the value at a path.
func (s *Schema) Describe(path lint.Path, d *Description) {
	for _, schema := range s.at(path) {
		description, _ := schema["description"].(string)
		choices, _ := schema["enum"].([]any)
		d.Text, d.Choices = cmp.Or(d.Text, description), append(d.Choices, choices...)
		d.Shapes = withShapes(d.Shapes, helm.StringsIn(schema["type"]))
		properties, _ := schema["properties"].(map[string]any)
		for key, inner := range properties {
			if inner != false {
				d.Keys = append(d.Keys, key)
			}
		}
	}
}

// at returns the schemas that apply to the value at a path.
func (s *Schema) at(path lint.Path) []map[string]any {
	schemas := s.expand(s.document, nil)
	for _, step := range path {
		var next []map[string]any
		for _, outer := range schemas {
			properties, _ := outer["properties"].(map[string]any)
			inner, isNamed := properties[step.Key]
			if step.IsIndex {
				inner = outer["items"]
			} else if !isNamed {
				inner = outer["additionalProperties"]
			}
			next = s.expand(inner, next)
		}
		schemas = next
	}
	return schemas
}

// maxExpanded ends references that lead in a circle.
const maxExpanded = 200

// expand appends a schema, and those that it is combined from or refers to.
func (s *Schema) expand(value any, found []map[string]any) []map[string]any {
	schema, isSchema := value.(map[string]any)
	if !isSchema || len(found) >= maxExpanded {
		return found
	}
	found = append(found, schema)
	reference, _ := schema["$ref"].(string)
	if pointer, isLocal := strings.CutPrefix(reference, "#/"); isLocal {
		target, _ := pathTo(s.document, strings.Split(pointer, "/")).In(s.document)
		found = s.expand(target, found)
	}
	parts := []any{schema["then"], schema["else"]}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		list, _ := schema[keyword].([]any)
		parts = slices.Concat(parts, list)
	}
	for _, part := range parts {
		found = s.expand(part, found)
	}
	return found
}
