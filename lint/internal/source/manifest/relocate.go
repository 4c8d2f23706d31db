package manifest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Relocate gives places back to data that a library computed from some inputs.
// Each part is taken from the first input that has the same content at the same
// path, or else is said to come from the given place.
func Relocate(data any, from text.Place, inputs ...*Value) *Value {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(input *Value) bool {
		return input == nil || input.Shape() != lint.ShapeOf(data)
	})
	for _, input := range inputs {
		if reflect.DeepEqual(input.data, data) {
			return input
		}
	}
	at := from
	if len(inputs) > 0 {
		at = inputs[len(inputs)-1].at
	}
	switch data := data.(type) {
	case map[string]any:
		return Map(at, relocateFields(data, from, inputs)...)
	case []any:
		return List(at, relocateItems(data, from, inputs)...)
	case string:
		return String(text.Computed(data, from))
	case nil:
		return &Value{at: from}
	default:
		spelt, _ := json.Marshal(data) // It is a number or a boolean that came from JSON.
		return bare(text.Computed(string(spelt), from))
	}
}

func relocateFields(data map[string]any, from text.Place, inputs []*Value) []Field {
	var order []string
	keys, candidates := map[string]*Value{}, map[string][]*Value{}
	for _, input := range slices.Backward(inputs) {
		for _, field := range input.fields {
			key := field.Key.String()
			order, keys[key] = append(order, key), field.Key
			candidates[key] = slices.Insert(candidates[key], 0, field.Value)
		}
	}
	var fields []Field
	done := map[string]bool{}
	for _, key := range append(order, slices.Sorted(maps.Keys(data))...) {
		value, kept := data[key]
		if !kept || done[key] {
			continue
		}
		if done[key] = true; keys[key] == nil {
			keys[key] = String(text.Computed(key, from))
		}
		fields = append(fields, Field{keys[key], Relocate(value, from, candidates[key]...)})
	}
	return fields
}

// relocateItems also looks one item to either side, where an insertion or a
// removal has put it.
func relocateItems(data []any, from text.Place, inputs []*Value) []*Value {
	items := make([]*Value, len(data))
	for i, item := range data {
		var candidates []*Value
		for _, input := range inputs {
			if i < len(input.items) {
				candidates = append(candidates, input.items[i])
			}
			for _, neighbour := range []int{i - 1, i + 1} {
				if neighbour >= 0 && neighbour < len(input.items) && reflect.DeepEqual(input.items[neighbour].Data(), item) {
					candidates = append(candidates, input.items[neighbour])
				}
			}
		}
		items[i] = Relocate(item, from, candidates...)
	}
	return items
}
