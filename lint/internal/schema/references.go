package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func decode(content []byte) (any, error) { return jsonschema.UnmarshalJSON(bytes.NewReader(content)) }

// dropRemoteReferences takes the references to other documents out of a
// schema, so that the rest can still be checked, and returns them.
func dropRemoteReferences(document any) []string {
	var own, dropped []string
	eachObject(document, func(object map[string]any) {
		for _, key := range []string{"$id", "id"} {
			if id, ok := object[key].(string); ok {
				own = append(own, strings.TrimSuffix(id, "#"))
			}
		}
	})
	eachObject(document, func(object map[string]any) {
		reference, _ := object["$ref"].(string)
		address, _, _ := strings.Cut(reference, "#")
		if strings.Contains(address, "://") && !slices.Contains(own, address) {
			delete(object, "$ref")
			dropped = append(dropped, address)
		}
	})
	slices.Sort(dropped)
	return slices.Compact(dropped)
}

func eachObject(document any, visit func(map[string]any)) {
	switch document := document.(type) {
	case map[string]any:
		visit(document)
		for _, inner := range document {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range document {
			eachObject(inner, visit)
		}
	}
}
