package kube

import (
	"encoding/base64"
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

// decodingFaults returns what keeps a value, which lies at a path, from being
// read into a Go type.
//
// It walks the value beside the type instead of decoding it, since a decoder
// stops at the first fault and leaves out list indexes and map keys.
func decodingFaults(value any, goType reflect.Type, at lint.Path) []Fault {
	w := &walker{path: slices.Clone(at)}
	w.value(value, goType)
	return w.faults
}

type walker struct {
	faults []Fault
	// path is the field being looked at. It is reused, so a fault copies it.
	path lint.Path
}

func (w *walker) add(fault Fault) {
	fault.Field = slices.Concat(w.path, fault.Field)
	w.faults = append(w.faults, fault)
}

func (w *walker) within(step lint.Step, check func()) {
	w.path = append(w.path, step)
	check()
	w.path = w.path[:len(w.path)-1]
}

// selfDecoding holds the types with a syntax of their own, and what they take.
var selfDecoding = map[reflect.Type]*Fault{
	reflect.TypeFor[resource.Quantity]():  {Code: lint.BadQuantity, Want: aQuantity},
	reflect.TypeFor[intstr.IntOrString](): badValue("an integer or a string"),
	reflect.TypeFor[metav1.Time]():        badValue("a time such as 2006-01-02T15:04:05Z"),
	reflect.TypeFor[metav1.MicroTime]():   badValue("a time such as 2006-01-02T15:04:05.000000Z"),
	reflect.TypeFor[metav1.Duration]():    badValue("a duration such as 90s"),
}

func (w *walker) value(value any, goType reflect.Type) {
	if value == nil {
		return
	}
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if fault := w.mismatch(value, goType); fault != nil {
		w.add(Fault{Stage: lint.Decoding, Code: fault.Code, Want: fault.Want, Shape: fault.Shape})
	}
}

// mismatch checks what is inside a value, and returns the fault of the value
// itself, or nil if it fits.
func (w *walker) mismatch(value any, goType reflect.Type) *Fault {
	unless := func(fits bool, fault *Fault) *Fault {
		if fits {
			return nil
		}
		return fault
	}
	s, isString := value.(string)
	number, isNumber := value.(float64)
	switch goType.Kind() {
	case reflect.String:
		return unless(isString, badShape(lint.String))
	case reflect.Bool:
		return unless(lint.ShapeOf(value) == lint.Boolean, badShape(lint.Boolean))
	case reflect.Int32, reflect.Int64, reflect.Int:
		if !isNumber || number != math.Trunc(number) {
			return anInteger
		}
		limit := math.Ldexp(1, goType.Bits()-1)
		return unless(-limit <= number && number < limit ||
			number == limit && goType.Bits() == 64, badValue("a smaller integer"))
	case reflect.Uint8:
		return unless(isNumber && number == float64(uint8(number)), badValue("a byte"))
	case reflect.Float64:
		return unless(isNumber, badShape(lint.Number))
	case reflect.Slice:
		if isString && goType.Elem().Kind() == reflect.Uint8 {
			_, err := base64.StdEncoding.DecodeString(s)
			return unless(err == nil, badValue("base64"))
		}
		items, isList := value.([]any)
		for i, item := range items {
			w.within(lint.Step{Index: i, IsIndex: true}, func() { w.value(item, goType.Elem()) })
		}
		if goType.Elem().Kind() == reflect.Uint8 {
			return unless(isList, badValue("a string in base64"))
		}
		return unless(isList, badShape(lint.List))
	case reflect.Map:
		entries, isMap := value.(object)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			w.within(lint.Step{Key: key}, func() { w.value(entries[key], goType.Elem()) })
		}
		return unless(isMap, badShape(lint.Map))
	case reflect.Struct:
		if want, ok := selfDecoding[goType]; ok {
			encoded, err := json.Marshal(value)
			return unless(err == nil && json.Unmarshal(encoded, reflect.New(goType).Interface()) == nil, want)
		}
		return unless(w.structure(value, goType), badShape(lint.Map))
	default:
		return nil
	}
}

func (w *walker) structure(value any, goType reflect.Type) (fits bool) {
	fields := fieldsOf(goType)
	if fields == nil {
		return true
	}
	entries, isMap := value.(object)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		field, known := fields[key]
		if !known {
			w.add(unknownField(lint.Path{}.Key(key), slices.Sorted(maps.Keys(fields))))
			continue
		}
		w.within(lint.Step{Key: key}, func() {
			w.value(entries[key], field.Type)
			for _, fault := range repeatedItems(entries[key], field) {
				w.add(fault)
			}
		})
	}
	return isMap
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
