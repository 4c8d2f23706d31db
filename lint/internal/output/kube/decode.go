package kube

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
)

// decodingFaults returns what keeps a value from being read into a Go type.
//
// It walks the value beside the type, and decodes only the leaves, since a decoder
// stops at the first fault and leaves out list indexes and map keys.
func decodingFaults(value any, goType reflect.Type) (faults []Fault) {
	items, isList := value.([]any)
	entries, isMap := value.(object)
	switch kind := goType.Kind(); {
	case value == nil, kind == reflect.String && lint.ShapeOf(value) == lint.String:
	case kind == reflect.Pointer:
		return decodingFaults(value, goType.Elem())
	case kind == reflect.Slice && isList:
		for i, item := range items {
			faults = append(faults, beneath(decodingFaults(item, goType.Elem()), lint.Step{Index: i, IsIndex: true})...)
		}
	case kind == reflect.Map && isMap:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			faults = append(faults, beneath(decodingFaults(entries[key], goType.Elem()), lint.Step{Key: key})...)
		}
	case kind == reflect.Struct && isMap && fieldsOf(goType) != nil:
		return structFaults(entries, fieldsOf(goType))
	case json.Unmarshal(toJSON(value), reflect.New(goType).Interface()) != nil:
		want := wantOf(goType, value)
		return []Fault{{Stage: lint.Decoding, Code: want.Code, Want: want.Want, Shape: want.Shape}}
	}
	return faults
}

func structFaults(entries object, fields map[string]reflect.StructField) (faults []Fault) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if field, isKnown := fields[key]; isKnown {
			inner := append(decodingFaults(entries[key], field.Type), repeatedItems(entries[key], field)...)
			faults = append(faults, beneath(inner, lint.Step{Key: key})...)
		} else {
			faults = append(faults, unknownField(lint.Path{}.Key(key), slices.Sorted(maps.Keys(fields))))
		}
	}
	return faults
}

// beneath puts some steps before the field of each fault.
func beneath(faults []Fault, steps ...lint.Step) []Fault {
	for i := range faults {
		faults[i].Field = slices.Concat(steps, faults[i].Field)
	}
	return faults
}

// wantOf says what a Go type takes in place of a value that does not decode.
func wantOf(goType reflect.Type, value any) *Fault {
	want := cmp.Or(wants[goType.String()], wants[goType.Kind().String()], badShape(lint.Map))
	if number, isNumber := value.(float64); want == anInteger && isNumber && number == math.Trunc(number) {
		return badValue("a smaller integer")
	}
	return want
}

func unknownField(field lint.Path, known []string) Fault {
	return Fault{Stage: lint.UnknownField, Field: field, Code: lint.BadValue, Known: known}
}

var fieldCache sync.Map // reflect.Type → map[string]reflect.StructField

// fieldsOf returns a struct's fields by JSON name, or nil if it decodes
// itself and so may hold anything.
func fieldsOf(goType reflect.Type) map[string]reflect.StructField {
	cached, _ := fieldCache.Load(goType)
	if fields, ok := cached.(map[string]reflect.StructField); ok {
		return fields
	}
	var fields map[string]reflect.StructField
	if !reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		fields = map[string]reflect.StructField{}
		for field := range goType.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				maps.Copy(fields, fieldsOf(field.Type))
			case name != "" && name != "-":
				fields[name] = field
			}
		}
	}
	fieldCache.Store(goType, fields)
	return fields
}
