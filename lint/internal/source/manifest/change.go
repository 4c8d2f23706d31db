package manifest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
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
	return v.without(func(field Field) bool { return slices.Contains(keys, field.Key.String()) })
}

func (v *Value) without(drops func(Field) bool) *Value {
	return Map(v.Place(), slices.DeleteFunc(slices.Clone(v.Fields()), drops)...)
}

// Merge lays top over v: maps merge, a null deletes, and anything else replaces.
func (v *Value) Merge(top *Value) *Value {
	if v.Shape() != lint.Map || top.Shape() != lint.Map {
		return cmp.Or(top, v)
	}
	return v.MergeBy(top, (*Value).Merge).without(func(field Field) bool {
		return field.Value.IsNull() && top.index(field.Key.String()) >= 0
	})
}

// Overlay lays top over v as the library mergo does: maps merge, and what is empty changes nothing.
func (v *Value) Overlay(top *Value, appendsLists bool) *Value {
	switch shape := top.Shape(); {
	case v == nil:
		return top
	case shape == lint.Map:
		return v.MergeBy(top, func(own, other *Value) *Value { return own.Overlay(other, appendsLists) })
	case shape == lint.List && appendsLists:
		return List(top.at, slices.Concat(v.items, top.items)...)
	case top.String() == "" && len(top.Items()) == 0:
		return v
	}
	return top
}

// MergeBy returns a map with the keys of v and of top. For each key of top, merge is given both values.
func (v *Value) MergeBy(top *Value, merge func(own, other *Value) *Value) *Value {
	fields := slices.Clone(v.fields)
	for _, field := range top.fields {
		fields = append(fields, Field{field.Key, merge(v.Get(field.Key.String()), field.Value)})
	}
	return Map(top.at, fields...)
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
	isNull := func(field Field) bool { return field.Value.IsNull() }
	return v.Rewrite(func(_ lint.Path, part *Value) *Value {
		if slices.ContainsFunc(part.Fields(), isNull) {
			return part.without(isNull)
		}
		return part
	})
}

// Rewrite returns v with each part, keys included, put through change, from the outside in.
// The path of a key is that of its map. What does not change stays the same Value.
func (v *Value) Rewrite(change func(path lint.Path, part *Value) *Value) *Value {
	return v.rewrite(nil, change)
}

func (v *Value) rewrite(path lint.Path, change func(lint.Path, *Value) *Value) *Value {
	if len(v.Fields())+len(v.Items()) == 0 {
		return change(path, v)
	}
	v = change(path, v)
	fields, items := slices.Clone(v.fields), slices.Clone(v.items)
	for i, field := range fields {
		key := change(path, field.Key)
		fields[i] = Field{key, field.Value.rewrite(path.Key(key.String()), change)}
	}
	for i, item := range items {
		items[i] = item.rewrite(path.Index(i), change)
	}
	switch {
	case !slices.Equal(fields, v.fields):
		return Map(v.at, fields...)
	case !slices.Equal(items, v.items):
		return List(v.at, items...)
	}
	return v
}

// Fill returns v with each key and scalar that holds a marker put through fill.
func (v *Value) Fill(marker string, fill func(scalar *Value) *Value) *Value {
	return v.Rewrite(func(_ lint.Path, part *Value) *Value {
		if !strings.Contains(part.String(), marker) {
			return part
		}
		return fill(part)
	})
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

// At returns a value that is reported at another place, and that no fix replaces.
func (v *Value) At(place text.Place) *Value {
	return &Value{data: v.data, text: text.Computed(v.String(), place), fields: v.fields, items: v.items, at: place}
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
	}
	return bare(text.Computed(values.JSON(data), from))
}

func relocateFields(data map[string]any, from text.Place, inputs []*Value) (fields []Field) {
	for _, name := range slices.Sorted(maps.Keys(data)) {
		var key *Value
		var candidates []*Value
		for _, input := range inputs {
			key, candidates = cmp.Or(key, input.Field(name).Key), append(candidates, input.Get(name))
		}
		key = cmp.Or(key, String(text.Computed(name, from)))
		fields = append(fields, Field{key, Relocate(data[name], from, candidates...)})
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
