package object

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// An Address leads to a field. It goes by the names of list items, which stay when others come or go.
type Address []Step

// A Step is a key, or the name or number of a list item.
type Step struct {
	Name   string
	IsItem bool
}

// With returns the address one step further in.
func (a Address) With(step Step) Address { return append(slices.Clip(a), step) }

// String spells the address as in containers[web].env[PORT].value.
func (a Address) String() string {
	var b strings.Builder
	for _, step := range a {
		if step.IsItem {
			b.WriteString("[" + step.Name + "]")
		} else {
			b.WriteString("." + step.Name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// Keys spells the address without its list items.
func (a Address) Keys() string {
	return slices.DeleteFunc(slices.Clone(a), func(step Step) bool { return step.IsItem }).String()
}

// Has reports whether the address leads through a key.
func (a Address) Has(key string) bool { return slices.Contains(a, Step{Name: key}) }

// Meets reports whether one of two addresses lies within the other.
func (a Address) Meets(other Address) bool {
	n := min(len(a), len(other))
	return slices.Equal(a[:n], other[:n])
}

// In returns what lies at the address in a manifest, or nil.
func (a Address) In(value any) any {
	for _, step := range a {
		parts, _ := PartsOf(value)
		value = parts[step].Value
	}
	return value
}

// A Part is an entry of a map, or an item of a list, with the step that a [lint.Path] takes to it.
type Part struct {
	lint.Step
	Value any
}

// PartsOf returns the entries of a map, or the items of a list of maps. It reports false for any other value.
func PartsOf(value any) (parts map[Step]Part, hasParts bool) {
	parts = map[Step]Part{}
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			parts[Step{Name: key}] = Part{lint.Step{Key: key}, entry}
		}
		return parts, true
	case []any:
		for i, item := range value {
			if lint.ShapeOf(item) != lint.Map {
				return nil, false
			}
			step := Step{NameOf(item), true}
			if _, isTaken := parts[step]; isTaken || step.Name == "" {
				step.Name = strconv.Itoa(i)
			}
			parts[step] = Part{lint.Step{Index: i, IsIndex: true}, item}
		}
		return parts, len(value) > 0
	}
	return nil, false
}

// StepsOf returns the steps that lead to any of some parts, ordered by name.
func StepsOf(all ...map[Step]Part) (steps []Step) {
	for _, parts := range all {
		steps = slices.AppendSeq(steps, maps.Keys(parts))
	}
	slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(steps)
}

// NameOf returns the name of a list item, or "".
func NameOf(item any) string {
	entries, _ := item.(map[string]any)
	if metadata, isObject := entries["metadata"]; isObject {
		return NameOf(metadata)
	}
	name, _ := entries["name"].(string)
	return name
}
