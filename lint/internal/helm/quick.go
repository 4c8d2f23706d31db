package helm

import (
	"reflect"
	"text/template"
)

// quickFunctions give the same results as Sprig's in less time. Only Helm 4's engine takes them.
var quickFunctions = template.FuncMap{
	"deepCopy":     quickCopy,
	"mustDeepCopy": quickCopy,
}

// quickCopy copies the maps and lists that a template can change. It shares all else, such as a
// chart's files, which Sprig copies byte by byte.
func quickCopy(value any) any {
	switch value := value.(type) {
	case []any:
		if value != nil {
			return each(value, quickCopy)
		}
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, inner := range value {
			copied[key] = quickCopy(inner)
		}
		return copied
	default:
		// Each Helm has a type of its own for .Values.
		if given := reflect.ValueOf(value); given.Kind() == reflect.Map && given.CanConvert(valuesType) {
			return reflect.ValueOf(quickCopy(given.Convert(valuesType).Interface())).Convert(given.Type()).Interface()
		}
	}
	return value
}

var valuesType = reflect.TypeFor[map[string]any]()
