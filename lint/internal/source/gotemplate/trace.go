package gotemplate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A trace follows values from the data of a run to the actions that print them.
// A wrong guess of it can misplace a finding, but changes no output.
type trace struct {
	// origins holds what each map of the data was made of, by its address.
	origins map[uintptr]origin
	action  action
	// variables and dots hold what a name, or the dot inside a with or a range, may stand for.
	variables map[string]binding
	dots      map[*step]binding
}

type origin struct {
	*manifest.Value
	// data keeps the address from being used again.
	data map[string]any
	// isOpen says that it may have more keys at deploy time.
	isOpen bool
}

type binding struct {
	from []*manifest.Value
	// isTainted says that it depends on something that is known only at deploy time.
	isTainted bool
}

// An action is the one that is being evaluated.
type action struct {
	located
	binding
	// near holds the keys of a map in which a chain has come to nothing.
	near []string
}

// Data returns a value as data for templates, with its scalars as typed gives them.
// If it is open, a key that it lacks is unknown and no mistake.
func (t *trace) Data(v *manifest.Value, typed func(*manifest.Value) any, isOpen bool) any {
	switch v.Shape() {
	case lint.Map:
		data := make(map[string]any, len(v.Fields()))
		for _, field := range v.Fields() {
			data[field.Key.String()] = t.Data(field.Value, typed, isOpen)
		}
		if t.origins == nil {
			t.origins = map[uintptr]origin{}
		}
		t.origins[reflect.ValueOf(data).Pointer()] = origin{v, data, isOpen}
		return data
	case lint.List:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = t.Data(item, typed, isOpen)
		}
		return items
	}
	return typed(v)
}

// Taint lets a function say whether its result depends on what is known only at deploy time.
func (t *trace) Taint(depends bool) { t.action.isTainted = t.action.isTainted || depends }

// ActionPlace returns the place of the action that has called a function.
func (t *trace) ActionPlace() text.Place { return t.action.source.Locate(t.action.Range) }

// begin is the traceFunc.
func (r *Run) begin(name string, starts ...any) (bool, error) {
	r.settle()
	r.action = action{located: r.sources[name]}
	if r.steps++; r.steps > maxSteps {
		return false, errRunaway
	}
	a := &r.action
	for i, chain := range a.reads {
		bound := r.variables[chain[0]]
		if chain[0] == "." {
			bound = r.dots[a.dotFrom]
		}
		from := r.follow(starts[i], chain[1:], bound.from)
		r.Taint(bound.isTainted)
		for _, v := range from {
			// get, dig and index take their keys as strings.
			for _, keys := range keyPaths(a.words) {
				if inner := v.Get(keys...); inner != nil {
					a.from = append(a.from, inner)
				}
			}
		}
		a.from = append(a.from, from...)
	}
	return false, nil
}

func keyPaths(words []string) (paths [][]string) {
	for i, word := range words {
		paths = append(paths, strings.Split(word, "."), words[:i+1])
	}
	slices.Reverse(paths)
	return paths
}

// follow returns the values that a chain may lead to. Its start is among some candidates, if it is no map.
func (t *trace) follow(data any, keys []string, candidates []*manifest.Value) []*manifest.Value {
	from := slices.DeleteFunc(slices.Clone(candidates), func(v *manifest.Value) bool {
		differs := func(own any) bool { return fmt.Sprint(own) != fmt.Sprint(data) }
		isOtherScalar := v.Shape().IsScalar() && differs(v.Scalar12()) && differs(v.Data())
		return isOtherScalar || v.Shape() != lint.ShapeOf(data)
	})
	for i := 0; ; i++ {
		entries, isMap := data.(map[string]any)
		own, isKnown := t.origins[reflect.ValueOf(entries).Pointer()]
		if isKnown {
			from = []*manifest.Value{own.Value}
		}
		if t.Taint(isUnknown(data)); i == len(keys) {
			return from
		}
		if !isMap {
			return nil
		}
		if _, has := entries[keys[i]]; !has && own.isOpen {
			entries[keys[i]] = t.unknownAt(keys[i+1:])
		} else if !has {
			t.action.near = slices.Sorted(maps.Keys(entries))
		}
		data, from = entries[keys[i]], nil
		if inner := own.Get(keys[i]); inner != nil {
			from = []*manifest.Value{inner}
		}
	}
}

// unknownAt returns open maps in which some keys lead to a stand-in.
func (t *trace) unknownAt(keys []string) any {
	return t.Data((*manifest.Value)(nil).With(manifest.Plain(text.StandIn), keys...), (*manifest.Value).Data, true)
}

// settle ends the action at hand.
func (r *Run) settle() {
	a := r.action
	if a.step == nil {
		return
	}
	r.IsDoubtful = r.IsDoubtful || a.decides && a.isTainted
	bound := a.binding
	if a.loops {
		bound.from = nil
		for _, v := range a.from {
			bound.from = append(bound.from, v.Items()...)
			for _, field := range v.Fields() {
				bound.from = append(bound.from, field.Value, field.Key)
			}
		}
	}
	if r.variables == nil {
		r.variables, r.dots = map[string]binding{}, map[*step]binding{}
	}
	for _, name := range a.declares {
		r.variables[name] = bound
	}
	if a.decides {
		r.dots[a.step] = bound
	}
}

func isUnknown(data any) bool {
	s, _ := data.(string)
	return strings.Contains(s, text.StandIn)
}

// watch wraps a function so that what it makes of an unknown is unknown too.
// Otherwise trunc 10 would make "helmvet-un" of a stand-in, and int would make 0.
func (r *Run) watch(function any) any {
	call, kind := reflect.ValueOf(function).Call, reflect.TypeOf(function)
	if kind.IsVariadic() {
		call = reflect.ValueOf(function).CallSlice
	}
	return reflect.MakeFunc(kind, func(arguments []reflect.Value) []reflect.Value {
		isGivenUnknown := slices.ContainsFunc(arguments, func(v reflect.Value) bool {
			rest, _ := v.Interface().([]any)
			return isUnknown(v.Interface()) || slices.ContainsFunc(rest, isUnknown)
		})
		r.Taint(isGivenUnknown)
		results := call(arguments)
		if isGivenUnknown && len(results) == 2 && r.failure == nil {
			results[1] = reflect.Zero(kind.Out(1))
		}
		if isGivenUnknown && !strings.Contains(fmt.Sprint(results[0]), text.StandIn) {
			results[0] = unknownLike(results[0])
		}
		r.Taint(isUnknown(results[0].Interface()))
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
