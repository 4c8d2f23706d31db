package schema

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// Names reports whether the schema has the last key of a path among its
// properties. One that merely allows any key there does not name it.
func (s *Schema) Names(path lint.Path) bool {
	schemas := s.expand(s.document, nil)
	for i, step := range path {
		var next []map[string]any
		for _, outer := range schemas {
			properties, _ := outer["properties"].(map[string]any)
			inner, isNamed := properties[step.Key]
			switch {
			case step.IsIndex:
				inner = outer["items"]
			case i == len(path)-1 && isNamed && inner != false:
				return true
			case !isNamed:
				inner = outer["additionalProperties"]
			}
			next = s.expand(inner, next)
		}
		schemas = next
	}
	return false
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
