package argocd

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/text"
)

// functions returns those of an ApplicationSet's templates.
var functions = sync.OnceValue(func() template.FuncMap {
	unknown := func(...any) string { return text.StandIn }
	funcs := sprig.HermeticTxtFuncMap()
	for name := range sprig.TxtFuncMap() {
		// What is left depends on chance or the clock, or Argo CD has removed it.
		if funcs[name] == nil && name != "env" && name != "expandenv" && name != "getHostByName" {
			funcs[name] = unknown
		}
	}
	funcs["slugify"] = unknown
	funcs["normalize"] = normalize
	funcs["toYaml"] = func(value any) (string, error) {
		spelt, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(spelt), "\n"), err
	}
	funcs["fromYaml"] = fromYAML[map[string]any]
	funcs["fromYamlArray"] = fromYAML[[]any]
	for name, function := range funcs {
		funcs[name] = keepingStandIns(function)
	}
	return funcs
})

// keepingStandIns wraps a function so that text made from an unknown argument is
// unknown too. Otherwise trunc 10 would make "helmvet-un" of a stand-in.
func keepingStandIns(function any) any {
	call, kind := reflect.ValueOf(function).Call, reflect.TypeOf(function)
	if kind.IsVariadic() {
		call = reflect.ValueOf(function).CallSlice
	}
	return reflect.MakeFunc(kind, func(arguments []reflect.Value) []reflect.Value {
		results := call(arguments)
		isUnknown := func(v reflect.Value) bool {
			return v.Kind() == reflect.String && strings.Contains(v.String(), text.StandIn)
		}
		if slices.ContainsFunc(arguments, isUnknown) && !strings.Contains(fmt.Sprint(results[0]), text.StandIn) {
			results[0] = unknownLike(results[0])
		}
		return results
	}).Interface()
}

// unknownLike returns a stand-in in the type of a result, if that can hold one.
func unknownLike(result reflect.Value) reflect.Value {
	switch result.Interface().(type) {
	case string:
		return reflect.ValueOf(text.StandIn).Convert(result.Type())
	case []string:
		return reflect.ValueOf([]string{text.StandIn}).Convert(result.Type())
	}
	return result
}

func fromYAML[T any](s string) (value T, err error) {
	err = yaml.Unmarshal([]byte(s), &value)
	return value, err
}

// normalize makes a DNS name of any text.
func normalize(name string) string {
	const maxLength = 253
	name = strings.Map(func(char rune) rune {
		if char == '.' || 'a' <= char && char <= 'z' || '0' <= char && char <= '9' {
			return char
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), maxLength)], "-.")
}
