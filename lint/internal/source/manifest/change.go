package manifest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// With returns a map in which keys lead to value.
func (v *Value) With(value *Value, keys ...string) *Value {
	if len(keys) == 0 {
		return value
	}
	field := v.Field(keys[0])
	if field.Key == nil {
		field.Key = Plain(keys[0])
	}
	field.Value = field.Value.With(value, keys[1:]...)
	return Map(v.Place(), append(slices.Clip(v.Fields()), field)...)
}

// Without returns a map without some of its keys.
func (v *Value) Without(keys ...string) *Value {
	return Map(v.Place(), slices.DeleteFunc(slices.Clone(v.Fields()), func(field Field) bool {
		return slices.Contains(keys, field.Key.String())
	})...)
}

// Merge lays top over v: maps merge, a null deletes, and anything else replaces.
func (v *Value) Merge(top *Value) *Value {
	if v.Shape() != lint.Map || top.Shape() != lint.Map {
		return top
	}
	fields := slices.Clone(v.fields)
	var deleted []string
	for _, field := range top.fields {
		if field.Value.IsNull() {
			deleted = append(deleted, field.Key.String())
		}
		fields = append(fields, Field{field.Key, v.Get(field.Key.String()).Merge(field.Value)})
	}
	return Map(v.at, fields...).Without(deleted...)
}

// Walk calls visit for each field of v and of the maps within it, outside lists.
func (v *Value) Walk(visit func(path lint.Path, field Field)) { v.walk(nil, visit) }

func (v *Value) walk(path lint.Path, visit func(lint.Path, Field)) {
	for _, field := range v.Fields() {
		visit(path.Key(field.Key.String()), field)
		field.Value.walk(path.Key(field.Key.String()), visit)
	}
}

// WithoutNulls returns v without the entries that are null, in all its maps.
func (v *Value) WithoutNulls() *Value {
	var fields []Field
	for _, field := range v.Fields() {
		if !field.Value.IsNull() {
			fields = append(fields, Field{field.Key, field.Value.WithoutNulls()})
		}
	}
	var items []*Value
	for _, item := range v.Items() {
		items = append(items, item.WithoutNulls())
	}
	return v.with(fields, items)
}

// with returns a map or a list with other content, and v itself if that is the same.
func (v *Value) with(fields []Field, items []*Value) *Value {
	switch {
	case !slices.Equal(fields, v.Fields()):
		return Map(v.at, fields...)
	case !slices.Equal(items, v.Items()):
		return List(v.at, items...)
	}
	return v
}

// Rewrite returns v with each scalar, keys included, put through change. The
// path of a key is that of its map. What does not change stays the same Value.
func (v *Value) Rewrite(change func(path lint.Path, scalar *Value) *Value) *Value {
	return v.rewrite(nil, change)
}

func (v *Value) rewrite(path lint.Path, change func(lint.Path, *Value) *Value) *Value {
	switch v.Shape() {
	case lint.Null:
		return v
	case lint.List:
		items := make([]*Value, len(v.items))
		for i, item := range v.items {
			items[i] = item.rewrite(path.Index(i), change)
		}
		return v.with(nil, items)
	case lint.Map:
		fields := make([]Field, len(v.fields))
		for i, field := range v.fields {
			key := change(path, field.Key)
			fields[i] = Field{key, field.Value.rewrite(path.Key(key.String()), change)}
		}
		return v.with(fields, nil)
	default:
		return change(path, v)
	}
}

// Hide returns v with a stand-in for each scalar whose content meets a test.
func (v *Value) Hide(isUnknown func(content string) bool) *Value {
	return v.Rewrite(func(_ lint.Path, scalar *Value) *Value {
		if isUnknown(scalar.String()) {
			return String(text.Unknown(scalar.Place()))
		}
		return scalar
	})
}

// AsString returns a scalar as a parser reads it that takes it for a string.
func (v *Value) AsString() *Value {
	return &Value{data: v.String(), text: v.text, at: v.at, node: v.node}
}

// At returns a scalar that is reported at another place, and that no fix replaces.
func (v *Value) At(place text.Place) *Value {
	return &Value{data: v.data, text: text.Computed(v.String(), place), at: place}
}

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
