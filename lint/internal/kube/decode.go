// Package kube says what the Kubernetes API would refuse in a manifest, using
// the built-in types that Helm links already.
package kube

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/helmvet/helmvet/lint"
)

// A Fault is one thing wrong with one field.
type Fault struct {
	// Stage is lint.Decoding, lint.UnknownField or lint.Validation.
	Stage lint.Stage
	Field lint.Path
	Code  lint.Code
	// Want completes "must be …". It is for people: code goes by Code and Shape.
	Want string
	// Shape is that of the field, for lint.BadShape.
	Shape lint.Shape
	// Absent says that the fault is something left out.
	Absent bool
	// Known lists the fields that exist beside an unknown one.
	Known []string
}

func badValue(want string) *Fault { return &Fault{Code: lint.BadValue, Want: want} }

func badShape(shape lint.Shape) *Fault {
	return &Fault{Code: lint.BadShape, Want: string(shape), Shape: shape}
}

// An object is a YAML mapping as JSON would have it.
type object = map[string]any

// Check returns the faults of a manifest. Kinds that are not built in have none.
//
// It walks the manifest beside its Go type instead of decoding it, since a
// decoder stops at the first fault and leaves out list indexes and map keys.
func Check(manifest object) []Fault {
	c := &checker{}
	c.manifest(manifest)
	if slices.ContainsFunc(c.faults, func(f Fault) bool { return f.Stage == lint.Decoding }) {
		// The API validates only what it has decoded.
		return slices.DeleteFunc(c.faults, func(f Fault) bool { return f.Stage == lint.Validation })
	}
	return c.faults
}

type checker struct {
	faults []Fault
	// path is the field being looked at. It is reused, so a fault copies it.
	path lint.Path
}

func (c *checker) add(fault Fault, beneath ...string) {
	if fault.Stage == lint.Validation && !c.isValidated() {
		return
	}
	fault.Code, fault.Field = cmp.Or(fault.Code, lint.BadValue), slices.Clone(c.path)
	for _, key := range beneath {
		fault.Field = fault.Field.Key(key)
	}
	c.faults = append(c.faults, fault)
}

func (c *checker) within(step lint.Step, check func()) {
	c.path = append(c.path, step)
	check()
	c.path = c.path[:len(c.path)-1]
}

func (c *checker) manifest(manifest object) {
	for _, key := range []string{"kind", "apiVersion"} {
		if text(manifest, key) == "" {
			c.add(Fault{Stage: lint.Decoding, Want: "set", Absent: true}, key)
			return
		}
	}
	kind := schema.FromAPIVersionAndKind(text(manifest, "apiVersion"), text(manifest, "kind"))
	if items, ok := manifest["items"].([]any); ok && kind.Kind == "List" {
		for i, item := range items {
			if inner, ok := item.(object); ok {
				c.within(lint.Step{Key: "items"}, func() {
					c.within(lint.Step{Index: i, IsIndex: true}, func() { c.manifest(inner) })
				})
			}
		}
		return
	}
	goType, builtIn := scheme.Scheme.AllKnownTypes()[kind]
	if kind == apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition") {
		goType, builtIn = reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](), true
	}
	if builtIn {
		c.value(manifest, goType)
		c.name(kind.Kind, manifest)
	}
}

// selfDecoding holds the types with a syntax of their own, and what they take.
var selfDecoding = map[reflect.Type]*Fault{
	reflect.TypeFor[resource.Quantity]():  {Code: lint.BadQuantity, Want: "a quantity such as 250m or 512Mi"},
	reflect.TypeFor[intstr.IntOrString](): badValue("an integer or a string"),
	reflect.TypeFor[metav1.Time]():        badValue("a time such as 2006-01-02T15:04:05Z"),
	reflect.TypeFor[metav1.MicroTime]():   badValue("a time such as 2006-01-02T15:04:05.000000Z"),
	reflect.TypeFor[metav1.Duration]():    badValue("a duration such as 90s"),
}

func (c *checker) value(value any, goType reflect.Type) {
	if value == nil {
		return
	}
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if fault := c.mismatch(value, goType); fault != nil {
		c.add(Fault{Stage: lint.Decoding, Code: fault.Code, Want: fault.Want, Shape: fault.Shape})
	}
}

// mismatch checks what is inside a value, and returns the fault of the value
// itself, or nil if it fits.
func (c *checker) mismatch(value any, goType reflect.Type) *Fault {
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
		if isString {
			c.enum(s, goType)
		}
		return unless(isString, badShape(lint.String))
	case reflect.Bool:
		return unless(lint.ShapeOf(value) == lint.Boolean, badShape(lint.Boolean))
	case reflect.Int32, reflect.Int64, reflect.Int:
		if !isNumber || number != math.Trunc(number) {
			return &Fault{Code: lint.BadShape, Want: "an integer", Shape: lint.Number}
		}
		limit := math.Ldexp(1, goType.Bits()-1)
		return unless(-limit <= number && number < limit || number == limit && goType.Bits() == 64, badValue("a smaller integer"))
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
			c.within(lint.Step{Index: i, IsIndex: true}, func() { c.value(item, goType.Elem()) })
		}
		if goType.Elem().Kind() == reflect.Uint8 {
			return unless(isList, badValue("a string in base64"))
		}
		return unless(isList, badShape(lint.List))
	case reflect.Map:
		entries, isMap := value.(object)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			c.within(lint.Step{Key: key}, func() { c.value(entries[key], goType.Elem()) })
		}
		return unless(isMap, badShape(lint.Map))
	case reflect.Struct:
		if want, ok := selfDecoding[goType]; ok {
			encoded, err := json.Marshal(value)
			return unless(err == nil && json.Unmarshal(encoded, reflect.New(goType).Interface()) == nil, want)
		}
		return unless(c.structure(value, goType), badShape(lint.Map))
	default:
		return nil
	}
}

func (c *checker) structure(value any, goType reflect.Type) (fits bool) {
	fields := fieldsOf(goType)
	if fields == nil {
		return true
	}
	entries, isMap := value.(object)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if fieldType, known := fields[key]; known {
			c.within(lint.Step{Key: key}, func() { c.value(entries[key], fieldType) })
		} else {
			c.add(Fault{Stage: lint.UnknownField, Known: slices.Sorted(maps.Keys(fields))}, key)
		}
	}
	if isMap {
		c.validate(entries, goType)
	}
	return isMap
}

var fieldCache sync.Map // reflect.Type → map[string]reflect.Type

// fieldsOf returns a struct's fields by JSON name, or nil if it decodes
// itself and so may hold anything.
func fieldsOf(goType reflect.Type) map[string]reflect.Type {
	cached, _ := fieldCache.Load(goType)
	if fields, ok := cached.(map[string]reflect.Type); ok {
		return fields
	}
	var fields map[string]reflect.Type
	if !reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		fields = map[string]reflect.Type{}
		for field := range goType.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				maps.Copy(fields, fieldsOf(field.Type))
			case name != "" && name != "-":
				fields[name] = field.Type
			}
		}
	}
	fieldCache.Store(goType, fields)
	return fields
}

func text(o object, key string) string {
	s, _ := o[key].(string)
	return s
}

func child(o object, key string) object {
	inner, _ := o[key].(object)
	return inner
}
