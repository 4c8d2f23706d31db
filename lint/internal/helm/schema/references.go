package schema

import (
	"slices"
	"strings"
)

// anything is the address of a schema that accepts every value.
const anything = "helmvet://anything/schema"

// bypassRemoteReferences points the references to other documents at
// [anything], so that the rest can still be checked, and returns them. Each
// stays a reference, since older drafts ignore the keywords beside one.
func bypassRemoteReferences(document any) []string {
	var own, bypassed []string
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
			object["$ref"] = anything
			bypassed = append(bypassed, address)
		}
	})
	if len(bypassed) > 0 {
		eachObject(document, relax)
	}
	slices.Sort(bypassed)
	return slices.Compact(bypassed)
}

// relax takes out the keywords that may refuse more once a reference accepts more.
func relax(object map[string]any) {
	eachObject(object["if"], func(condition map[string]any) {
		if _, refers := condition["$ref"]; refers {
			delete(object, "then")
			delete(object, "else")
		}
	})
	for _, keyword := range []string{"unevaluatedProperties", "unevaluatedItems", "maxContains"} {
		delete(object, keyword)
	}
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
