// Package eval evaluates Terraform's language without Terraform, and keeps
// track of where each part of a value was written.
//
// What only a plan or an apply can tell is unknown. Unlike in Terraform, a
// string with an unknown part keeps the parts that are known.
package eval

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A Value is the result of an expression. It is never changed once made.
type Value struct {
	cty cty.Value
	// text is a scalar as a string, or an unknown with its stand-ins.
	text text.Text
	// items are the elements of a collection in Terraform's order, and keys
	// those of a map.
	keys, items []*Value

	at text.Place
	// trail has yet to be added to the places of the value and all within it.
	trail []text.Stop
	// literal is the expression that writes the value out. It is nil for one that was computed.
	literal *config.Expr
	// body is the object or the block that a map was made of.
	body *config.Body

	// size counts the values within, and every bytesPerStep of their strings.
	size      int
	sensitive bool
}

// scalar returns a computed string, number, boolean, null or unknown.
func scalar(value cty.Value, at text.Place) *Value {
	v := &Value{cty: value, at: at, size: 1}
	if !value.IsNull() {
		v.text = text.Computed(asString(value), at)
		v.size += len(v.String()) / bytesPerStep
	}
	return v
}

// asString converts a scalar that is not null.
func asString(value cty.Value) string {
	switch {
	case !value.IsKnown():
		return text.StandIn
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True())
	case value.Type() != cty.Number:
		return value.AsString()
	}
	// Formatting Terraform's 512-bit floats is slow enough to avoid.
	if n, accuracy := value.AsBigFloat().Int64(); accuracy == big.Exact {
		return strconv.FormatInt(n, 10)
	}
	return value.AsBigFloat().Text('f', -1)
}

func unknown(at text.Place) *Value { return scalar(cty.DynamicVal, at) }

func null(at text.Place) *Value { return scalar(cty.NullVal(cty.DynamicPseudoType), at) }

// fromText returns a string, which is unknown if the text holds a stand-in.
func fromText(t text.Text, at text.Place) *Value {
	v := &Value{text: t, at: at, size: 1 + len(t.String())/bytesPerStep}
	switch {
	case t.String() == text.StandIn:
		v.cty = cty.UnknownVal(cty.String)
	case t.IsUnknown():
		v.cty = cty.UnknownVal(cty.String).RefineNotNull()
	default:
		v.cty = cty.StringVal(t.String())
	}
	return v
}

func collection(value cty.Value, keys, items []*Value, at text.Place) *Value {
	v := &Value{cty: value, keys: keys, items: items, at: at, size: 1}
	for _, part := range slices.Concat(keys, items) {
		v.size, v.sensitive = v.size+part.size, v.sensitive || part.sensitive
	}
	return v
}

func tuple(items []*Value, at text.Place) *Value {
	values := make([]cty.Value, len(items))
	for i, item := range items {
		values[i] = item.cty
	}
	return collection(cty.TupleVal(values), nil, items, at)
}

// An Entry is a key with its value. The keys of a list are its indexes.
type Entry struct{ Key, Value *Value }

func named(name string, value *Value) Entry {
	return Entry{scalar(cty.StringVal(name), value.at), value}
}

// object returns an object in which the last entry of each key counts.
func object(entries []Entry, at text.Place) *Value {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key.name(), b.Key.name()) })
	values := make(map[string]cty.Value, len(entries))
	var keys, items []*Value
	for i, entry := range entries {
		if name := entry.Key.name(); i+1 == len(entries) || name != entries[i+1].Key.name() {
			keys, items, values[name] = append(keys, entry.Key), append(items, entry.Value), entry.Value.cty
		}
	}
	return collection(cty.ObjectVal(values), keys, items, at)
}

// name is a key as Terraform compares it, in Unicode's composed form.
func (v *Value) name() string { return v.cty.AsString() }

// IsKnown reports whether v itself is known. Its elements may not be.
func (v *Value) IsKnown() bool { return v.cty.IsKnown() }

// IsNull reports whether v is null.
func (v *Value) IsNull() bool { return v.cty.IsNull() }

// IsCollection reports whether v is a known map or list.
func (v *Value) IsCollection() bool { return v.IsKnown() && !v.IsNull() && v.cty.CanIterateElements() }

// IsMap reports whether v is a known map or object.
func (v *Value) IsMap() bool {
	return v.IsCollection() && (v.cty.Type().IsObjectType() || v.cty.Type().IsMapType())
}

// IsList reports whether v is a known list, tuple or set.
func (v *Value) IsList() bool { return v.IsCollection() && !v.IsMap() }

// IsTrue reports whether v is known to be true.
func (v *Value) IsTrue() bool { return v.String() == "true" }

// String returns a scalar as Terraform converts it to a string, with
// [text.StandIn] for what is unknown. It is empty for any other value.
func (v *Value) String() string { return v.text.String() }

// Text is String with its origin.
func (v *Value) Text() text.Text {
	t := v.text
	for _, stop := range v.trail {
		t = t.Via(stop)
	}
	return t
}

// Place returns the expression at the far end that made v.
func (v *Value) Place() text.Place {
	return text.Place{Span: v.at.Span, Trail: slices.Concat(v.at.Trail, v.trail)}
}

// Body returns the object or the block that a map was made of, or nil.
func (v *Value) Body() *config.Body { return v.body }

// Items returns the elements of a collection.
func (v *Value) Items() []*Value {
	items := make([]*Value, len(v.items))
	for i, item := range v.items {
		items[i] = item.via(v.trail...)
	}
	return items
}

// Entries returns the elements of a collection as a for expression sees them.
func (v *Value) Entries() []Entry {
	entries := make([]Entry, len(v.items))
	for i, item := range v.Items() {
		switch {
		case v.IsMap():
			entries[i] = Entry{v.keys[i].via(v.trail...), item}
		case v.cty.Type().IsSetType():
			entries[i] = Entry{item, item}
		default:
			entries[i] = Entry{scalar(cty.NumberIntVal(int64(i)), item.at), item}
		}
	}
	return entries
}

// Get returns the value under a key. It is null if v has none, and unknown if v is.
func (v *Value) Get(key string) *Value {
	if found := v.lookup(key); found != nil {
		return found
	}
	if !v.IsKnown() {
		return unknown(v.Place())
	}
	return null(v.Place())
}

// Has reports whether v is a map with a key, even one whose value is null.
func (v *Value) Has(key string) bool { return v.lookup(key) != nil }

func (v *Value) position(key string) (int, bool) {
	return slices.BinarySearchFunc(v.keys, cty.NormalizeString(key), func(k *Value, key string) int {
		return strings.Compare(k.name(), key)
	})
}

func (v *Value) lookup(key string) *Value {
	if i, found := v.position(key); found {
		return v.items[i].via(v.trail...)
	}
	return nil
}

func (v *Value) via(stops ...text.Stop) *Value {
	if len(stops) == 0 {
		return v
	}
	longer := *v
	longer.trail = slices.Concat(v.trail, stops)
	return &longer
}

// Texts returns the strings and numbers within v.
func (v *Value) Texts() []text.Text {
	if v.String() != "" && v.cty.Type() != cty.Bool {
		return []text.Text{v.text}
	}
	var texts []text.Text
	for _, item := range v.items {
		texts = append(texts, item.Texts()...)
	}
	return texts
}

// asSensitive returns v with everything in it marked as sensitive.
func (v *Value) asSensitive() *Value {
	marked := *v
	marked.sensitive, marked.items = true, make([]*Value, len(v.items))
	for i, item := range v.items {
		marked.items[i] = item.asSensitive()
	}
	return &marked
}

// transform returns a collection with what f makes of each element. Any other value stays as it is.
func (v *Value) transform(f func(*Value) *Value) *Value {
	if !v.IsCollection() {
		return v
	}
	entries, items := v.Entries(), v.Items()
	for i := range items {
		items[i] = f(items[i])
		entries[i].Value = items[i]
	}
	changed := tuple(items, v.Place())
	if v.IsMap() {
		changed = object(entries, v.Place())
	}
	changed.literal, changed.body = v.literal, v.body
	return changed
}

// masked returns v with other values where mask, a value of the same structure, is true.
func (v *Value) masked(mask *Value, replace func(v, mask *Value) *Value) *Value {
	switch {
	case mask.IsTrue():
		return replace(v, mask)
	case mask.IsMap() && v.IsMap():
		entries := v.Entries()
		for _, entry := range mask.Entries() {
			entries = append(entries, Entry{entry.Key, v.Get(entry.Key.name()).masked(entry.Value, replace)})
		}
		return object(entries, v.at)
	case mask.IsList() && v.IsList():
		items := v.Items()
		for i := range min(len(items), len(mask.items)) {
			items[i] = items[i].masked(mask.items[i], replace)
		}
		return tuple(items, v.at)
	}
	return v
}
