// Package schema checks values against a values.schema.json with the
// validator of the deploying Helm, and never leaves the chart to do so.
package schema

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
)

// A Violation is one way in which values break a schema.
type Violation struct {
	// Path is the value at fault: for a key that is missing or forbidden, that key.
	Path lint.Path
	Kind Kind
	// Message is the validator's own wording, without the length of a string.
	Message string
	// Want holds the shapes that would do, for WrongType.
	Want []lint.Shape
}

// Kind classifies violations.
type Kind int

// The kinds of violations.
const (
	BadValue Kind = iota
	WrongType
	Missing
	Forbidden
	// NoMatch says that none of several alternatives fits, or too many do.
	NoMatch
)

// A Schema is a compiled values.schema.json.
type Schema struct {
	// Unreachable lists references that lead out of the chart. Helm would
	// load them; here, what they govern goes unchecked.
	Unreachable []string
	// Invalid, if not nil, says why Helm would refuse the schema itself.
	Invalid error

	document any
	validate func(values map[string]any) []Violation
}

// Validate returns the violations in a stable order.
func (s *Schema) Validate(values map[string]any) []Violation {
	if s.validate == nil {
		return nil
	}
	violations := s.validate(values)
	if len(s.Unreachable) > 0 {
		// Any alternative may hang on a reference that was bypassed.
		violations = slices.DeleteFunc(violations, func(v Violation) bool { return v.Kind == NoMatch })
	}
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Path.String(), b.Path.String()), strings.Compare(a.Message, b.Message))
	})
	return violations
}

// Validator names one of the two libraries that Helm has used.
type Validator bool

// Helm changed validators in 3.18.5.
const (
	Current Validator = false
	Legacy  Validator = true
)

// A Cache compiles each schema once. The zero Cache is ready for use.
type Cache struct {
	compiled once.Map[cacheKey, *Schema, error]
}

type cacheKey struct {
	content   *byte
	validator Validator
}

// Compile returns the schema for content, which must stay unchanged.
func (c *Cache) Compile(content []byte, validator Validator) *Schema {
	if len(content) == 0 {
		return compile(content, validator)
	}
	s, _ := c.compiled.Get(cacheKey{&content[0], validator}, func() (*Schema, error) {
		return compile(content, validator), nil
	})
	return s
}

func compile(content []byte, validator Validator) *Schema {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
	if err != nil {
		return &Schema{Invalid: err}
	}
	s, loader := &Schema{document: document, Unreachable: bypassRemoteReferences(document)}, &offlineLoader{}
	if validator == Legacy {
		s.validate, s.Invalid = compileLegacy(document, loader)
	} else {
		s.validate, s.Invalid = compileCurrent(document, loader)
	}
	if loader.refused != "" {
		s.Unreachable, s.Invalid = append(s.Unreachable, loader.refused), nil
	}
	return s
}

var errOutsideChart = errors.New("it is not part of the schema, and Helm does not look for it in the chart")

// An offlineLoader loads nothing, and remembers an address that Helm would have downloaded.
type offlineLoader struct{ refused string }

func (l *offlineLoader) refuse(address string) error {
	if strings.HasPrefix(address, "http") {
		l.refused = address
	}
	return errOutsideChart
}

// pathTo turns a validator's location into a path. Only the values tell an
// index from a key.
func pathTo(values any, location []string) lint.Path {
	var path lint.Path
	for _, token := range location {
		container, _ := path.In(values)
		if index, err := strconv.Atoi(token); err == nil && lint.ShapeOf(container) == lint.List {
			path = path.Index(index)
		} else {
			path = path.Key(token)
		}
	}
	return path
}

var shapeByType = map[string]lint.Shape{
	"boolean": lint.Boolean, "integer": lint.Number, "number": lint.Number,
	"string": lint.String, "array": lint.List, "object": lint.Map,
}

// withShapes adds the shapes of some types.
func withShapes(found []lint.Shape, types []string) []lint.Shape {
	for _, name := range types {
		if shape, ok := shapeByType[name]; ok && !slices.Contains(found, shape) {
			found = append(found, shape)
		}
	}
	return found
}

// anything is the address of a schema that accepts every value.
const anything = "helmvet://anything/schema"

// bypassRemoteReferences points the references to other documents at
// [anything], so that the rest can still be checked, and returns them. Each
// stays a reference, since older drafts ignore the keywords beside one.
func bypassRemoteReferences(document any) []string {
	var own, bypassed []string
	objects := objectsIn(document)
	for _, object := range objects {
		for _, key := range []string{"$id", "id"} {
			if id, ok := object[key].(string); ok {
				own = append(own, strings.TrimSuffix(id, "#"))
			}
		}
	}
	for _, object := range objects {
		reference, _ := object["$ref"].(string)
		address, _, _ := strings.Cut(reference, "#")
		if strings.Contains(address, "://") && !slices.Contains(own, address) {
			object["$ref"] = anything
			bypassed = append(bypassed, address)
		}
	}
	if len(bypassed) > 0 {
		relax(objects)
	}
	slices.Sort(bypassed)
	return slices.Compact(bypassed)
}

// relax takes out the keywords that may refuse more once a reference accepts more.
func relax(objects []map[string]any) {
	refers := func(object map[string]any) bool { return object["$ref"] != nil }
	for _, object := range objects {
		if slices.ContainsFunc(objectsIn(object["if"]), refers) {
			delete(object, "then")
			delete(object, "else")
		}
		delete(object, "unevaluatedProperties")
		delete(object, "unevaluatedItems")
		delete(object, "maxContains")
	}
}

func objectsIn(document any) (objects []map[string]any) {
	for _, value := range (lint.Path{}).Walk(document) {
		if object, isObject := value.(map[string]any); isObject {
			objects = append(objects, object)
		}
	}
	return objects
}
