package helm

import (
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// Overlay merges one file's values over another's: maps merge, and anything
// else replaces.
func Overlay(base, top map[string]any) {
	for key, value := range top {
		topMap, topIsMap := value.(map[string]any)
		if baseMap, ok := base[key].(map[string]any); ok && topIsMap {
			Overlay(baseMap, topMap)
		} else {
			base[key] = Clone(value)
		}
	}
}

// Clone returns a deep copy of a Helm value.
func Clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return CloneMap(value)
	case []any:
		clone := make([]any, len(value))
		for i, item := range value {
			clone[i] = Clone(item)
		}
		return clone
	}
	return value
}

// CloneMap returns a deep copy of a map of Helm values, which is never nil.
func CloneMap(values map[string]any) map[string]any {
	clone := make(map[string]any, len(values))
	for key, value := range values {
		clone[key] = Clone(value)
	}
	return clone
}

// Equal compares Helm values, with no regard to how numbers are stored.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, other, Equal)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, Equal)
	case int64:
		return Equal(float64(a), b)
	}
	if integer, ok := b.(int64); ok {
		b = float64(integer)
	}
	return lint.ShapeOf(a) == lint.ShapeOf(b) && a == b
}
