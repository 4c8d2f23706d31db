package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/helmvet/helmvet/lint"
)

// Load implements jsonschema.URLLoader. Like Helm, it lets a URN accept anything.
func (l *offlineLoader) Load(address string) (any, error) {
	if address == anything || strings.HasPrefix(address, "urn:") {
		return true, nil
	}
	return nil, l.refuse(address)
}

func compileCurrent(document any, loader *offlineLoader) (func(map[string]any) []Violation, error) {
	const address = "file:///values.schema.json" // Helm's, against which references resolve
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if err != nil {
		return nil, err
	}
	return func(values map[string]any) []Violation {
		if failed, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(values)); ok {
			return violations(values, failed)
		}
		return nil
	}, nil
}

func violations(values map[string]any, failed *jsonschema.ValidationError) []Violation {
	path := pathTo(values, failed.InstanceLocation)
	own := Violation{Path: path, Message: failed.ErrorKind.LocalizedString(message.NewPrinter(language.English))}
	eachKey := func(keys []string, kind Kind) (found []Violation) {
		for _, key := range keys {
			found = append(found, Violation{Path: path.Key(key), Kind: kind, Message: own.Message})
		}
		return found
	}
	switch cause := failed.ErrorKind.(type) {
	case *kind.Required:
		return eachKey(cause.Missing, Missing)
	case *kind.AdditionalProperties:
		return eachKey(cause.Properties, Forbidden)
	case *kind.FalseSchema:
		own.Kind = Forbidden
	case *kind.Type:
		own.Kind, own.Want = WrongType, withShapes(nil, cause.Want)
	// The validator's words for these two would tell the length of a password.
	case *kind.MinLength:
		own.Message = fmt.Sprintf("minLength: want at least %d characters", cause.Want)
	case *kind.MaxLength:
		own.Message = fmt.Sprintf("maxLength: want at most %d characters", cause.Want)
	case *kind.Not:
		own.Kind = NoMatch
	case *kind.AnyOf, *kind.OneOf:
		return alternatives(values, failed, own)
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var found []Violation
		for _, inner := range failed.Causes {
			found = append(found, violations(values, inner)...)
		}
		if len(found) > 0 {
			return found
		}
	}
	return []Violation{own}
}

// alternatives sets aside those that want another type. If just one is left,
// that is the one the user meant.
func alternatives(values map[string]any, failed *jsonschema.ValidationError, own Violation) []Violation {
	var plausible [][]Violation
	var want []lint.Shape
	for _, inner := range failed.Causes {
		found := violations(values, inner)
		if found[0].Kind == WrongType && slices.Equal(found[0].Path, own.Path) {
			want = append(want, found[0].Want...)
		} else {
			plausible = append(plausible, found)
		}
	}
	switch {
	case len(plausible) == 1:
		return plausible[0]
	case len(plausible) == 0 && len(want) > 0:
		own.Kind, own.Want = WrongType, slices.Compact(want)
	default:
		own.Kind = NoMatch
	}
	return []Violation{own}
}
