package kustomize

import (
	"reflect"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

var form = &manifest.Form{
	Reader: "kustomize", IsStrict: true, IgnoresCase: true,
	Example: sync.OnceValue(func() *manifest.Value { return exampleOf(reflect.TypeFor[types.Kustomization]()) }),
}

// exampleOf returns the example of a form for what a decoder of JSON takes for a type.
func exampleOf(t reflect.Type) (example *manifest.Value) {
	switch t.Kind() {
	case reflect.Pointer:
		return exampleOf(t.Elem())
	case reflect.Slice:
		return manifest.List(text.Place{}, exampleOf(t.Elem()))
	case reflect.Map:
		return example.With(exampleOf(t.Elem()), "*")
	case reflect.Struct:
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				example = example.With(exampleOf(field.Type), name)
			} else if field.Anonymous {
				example = example.Overlay(exampleOf(field.Type), false)
			}
		}
	case reflect.String:
		return manifest.Plain("")
	case reflect.Bool:
		return manifest.Read("true")
	default:
	}
	return example
}

// inOwnCase returns an entry of helmCharts with kustomize's spelling of its keys: valuesInline for valuesInLine.
func inOwnCase(entry *manifest.Value) *manifest.Value {
	for _, field := range entry.Fields() {
		for _, own := range form.Example().Get("helmCharts").Items()[0].Fields() {
			if key := own.Key.String(); strings.EqualFold(key, field.Key.String()) {
				entry = entry.With(field.Value, key)
			}
		}
	}
	return entry
}
