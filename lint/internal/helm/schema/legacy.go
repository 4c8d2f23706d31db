package schema

import (
	"fmt"
	"strings"

	"github.com/xeipuuv/gojsonschema"
)

// A legacyDocument is a schema whose references are never loaded.
type legacyDocument struct {
	gojsonschema.JSONLoader
	loader *offlineLoader
}

func (d legacyDocument) LoaderFactory() gojsonschema.JSONLoaderFactory { return d }

func (d legacyDocument) New(address string) gojsonschema.JSONLoader {
	if address == anything {
		return gojsonschema.NewStringLoader("{}")
	}
	return refusedDocument{gojsonschema.NewReferenceLoader(address), d.loader.refuse(address)}
}

type refusedDocument struct {
	gojsonschema.JSONLoader
	err error
}

func (d refusedDocument) LoadJSON() (any, error) { return nil, d.err }

func compileLegacy(document any, loader *offlineLoader) (func(map[string]any) []Violation, error) {
	compiled, err := gojsonschema.NewSchema(legacyDocument{gojsonschema.NewGoLoader(document), loader})
	if err != nil {
		return nil, err
	}
	return func(values map[string]any) []Violation {
		result, err := compiled.Validate(gojsonschema.NewGoLoader(values))
		if err != nil {
			return []Violation{{Message: err.Error()}}
		}
		var found []Violation
		for _, failed := range result.Errors() {
			// These only repeat the errors of their parts.
			if kind := failed.Type(); kind != "number_all_of" && kind != "condition_then" && kind != "condition_else" {
				found = append(found, legacyViolation(values, failed))
			}
		}
		return found
	}, nil
}

func legacyViolation(values map[string]any, failed gojsonschema.ResultError) Violation {
	const separator = "\x00" // Keys may hold dots.
	path := pathTo(values, strings.Split(failed.Context().String(separator), separator)[1:])
	v := Violation{Path: path, Message: failed.Description()}
	switch failed.Type() {
	case "required":
		v.Kind, v.Path = Missing, path.Key(fmt.Sprint(failed.Details()["property"]))
	case "additional_property_not_allowed":
		v.Kind, v.Path = Forbidden, path.Key(fmt.Sprint(failed.Details()["property"]))
	case "false":
		v.Kind = Forbidden
	case "invalid_type":
		types := strings.Split(strings.Trim(fmt.Sprint(failed.Details()["expected"]), "[]"), ",")
		v.Kind, v.Want = WrongType, withShapes(nil, types)
	case "number_any_of", "number_one_of", "number_not":
		v.Kind = NoMatch
	}
	return v
}
