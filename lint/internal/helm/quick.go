package helm

import (
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/base/once"
)

// quickFunctions give the same results as Helm's own in less time. Only Helm 4's engine takes them.
var quickFunctions = template.FuncMap{
	"deepCopy":     quickCopy,
	"mustDeepCopy": quickCopy,
	"toYaml":       quickToYAML,
	"fromYaml":     quickFromYAML,
}

// Experiments convert the same values again and again, so the latest conversions are kept by their input.
var (
	printed = once.Recent[[sha256.Size]byte, []byte]{Size: 512}
	read    = once.Recent[[sha256.Size]byte, map[string]any]{Size: 256}
)

// quickToYAML gives an empty text for a value that has no YAML, as Helm does.
func quickToYAML(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		return ""
	}
	converted, _ := printed.Get(sha256.Sum256(encoded), func() ([]byte, error) { return yaml.JSONToYAML(encoded) })
	return strings.TrimSuffix(string(converted), "\n")
}

func quickFromYAML(source string) map[string]any {
	entries, _ := read.Get(sha256.Sum256([]byte(source)), func() (map[string]any, error) {
		entries := map[string]any{}
		if err := yaml.Unmarshal([]byte(source), &entries); err != nil {
			entries["Error"] = err.Error()
		}
		return entries, nil
	})
	return CloneMap(entries)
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
