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

// MapStrings returns a copy of a value with each string and key in it changed.
func MapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = MapStrings(item, change)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[change(key)] = MapStrings(entry, change)
		}
		return entries
	}
	return value
}

// StringsIn returns the strings in a value, in no order.
func StringsIn(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			found = append(found, StringsIn(item)...)
		}
	case map[string]any:
		for _, entry := range value {
			found = append(found, StringsIn(entry)...)
		}
	}
	return found
}

// KeysOf returns the keys that either of two maps has, in order.
func KeysOf(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// IsEmpty reports whether a value is null, or a map or a list with nothing in it.
func IsEmpty(value any) bool {
	entries, _ := value.(map[string]any)
	items, _ := value.([]any)
	return len(entries)+len(items) == 0 && !lint.ShapeOf(value).IsScalar()
}

// Overlaid returns one value laid over a copy of another, where two maps merge.
func Overlaid(weaker, stronger any) any {
	merged := map[string]any{"": Clone(weaker)}
	Overlay(merged, map[string]any{"": stronger})
	return merged[""]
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
