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

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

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

// wantByType holds the types with a syntax of their own, and what they take.
var wantByType = map[reflect.Type]*Fault{
	reflect.TypeFor[resource.Quantity]():  {Code: lint.BadQuantity, Want: aQuantity},
	reflect.TypeFor[intstr.IntOrString](): badValue("an integer or a string"),
	reflect.TypeFor[metav1.Time]():        badValue("a time such as 2006-01-02T15:04:05Z"),
	reflect.TypeFor[metav1.MicroTime]():   badValue("a time such as 2006-01-02T15:04:05.000000Z"),
	reflect.TypeFor[metav1.Duration]():    badValue("a duration such as 90s"),
	reflect.TypeFor[[]byte]():             badValue("a string in base64"),
	reflect.TypeFor[byte]():               badValue("a byte"),
}

// wantByKind holds what the other types take, apart from maps and structs.
var wantByKind = map[reflect.Kind]*Fault{
	reflect.String: badShape(lint.String), reflect.Bool: badShape(lint.Boolean), reflect.Slice: badShape(lint.List),
	reflect.Float64: badShape(lint.Number), reflect.Int: anInteger, reflect.Int32: anInteger, reflect.Int64: anInteger,
}

// wantOf says what a Go type takes in place of a value that does not decode.
func wantOf(goType reflect.Type, value any) *Fault {
	want := cmp.Or(wantByType[goType], wantByKind[goType.Kind()], badShape(lint.Map))
	switch number, isNumber := value.(float64); {
	case want == anInteger && isNumber && number == math.Trunc(number):
		return badValue("a smaller integer")
	case goType == reflect.TypeFor[[]byte]() && lint.ShapeOf(value) == lint.String:
		return badValue("base64")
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
