package argocd

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// kindOf returns the field of a generator that says what it is.
func kindOf(generator *manifest.Value) manifest.Field {
	for _, field := range generator.Fields() {
		if field.Key.String() != "selector" {
			return field
		}
	}
	return manifest.Field{}
}

// generate runs a generator. The second of a matrix is given each result of the first as outer.
func (set *applicationSet) generate(generator, outer *manifest.Value) (results []parameters) {
	if set.failure != nil {
		return nil
	}
	kind := kindOf(generator)
	spec := kind.Value.Without("values", "template")
	if kind.Key.String() != "matrix" && kind.Key.String() != "merge" && len(outer.Fields()) > 0 {
		spec = set.value(spec, outer)
	}
	switch kind.Key.String() {
	case "list":
		results = set.list(spec)
	case "git":
		results = set.git(spec, outer)
	case "clusters":
		results = set.clusters(spec)
	case "matrix":
		results = set.matrix(spec, outer)
	case "merge":
		results = set.merge(spec, outer)
	case "":
		set.fail(problem.Invalid(generator.Place(), "this generator does not say what kind it is"))
	default:
		results = unknownParameters(kind.Key.Place())
	}
	for i, result := range results {
		results[i].values = set.withValues(result.values, kind.Value.Get("values"), outer)
	}
	// Even a generator with no result counts against the limit.
	if set.made += max(len(results), 1); set.made > maxParameterSets {
		set.fail(problem.OverLimit(generator.Place(), "these Applications went unchecked: the generators make more than %d sets of parameters", maxParameterSets))
	}
	selector := generator.Get("selector")
	return slices.DeleteFunc(results, func(result parameters) bool {
		return selector != nil && !result.values.IsOpen() && !selects(selector, flat(result.values))
	})
}

// withValues adds a generator's own values to one of its results, and flattens it unless the templates are Go's.
func (set *applicationSet) withValues(result, extra, outer *manifest.Value) *manifest.Value {
	shaped := flat
	if set.goTemplate {
		shaped = orEmpty
	}
	if extra != nil {
		result = result.With(set.value(extra, orEmpty(outer).Merge(shaped(result))), "values")
	}
	return shaped(result)
}

func (set *applicationSet) list(spec *manifest.Value) (results []parameters) {
	if spec.Get("elementsYaml").Text().IsUnknown() {
		return unknownParameters(spec.Place())
	}
	for _, element := range spec.Get("elements").Items() {
		for _, field := range slices.Concat(element.Without("values").Fields(), element.Get("values").Fields()) {
			if shape := field.Value.Shape(); shape != lint.String && !set.goTemplate {
				set.fail(problem.Invalid(field.Value.Place(), "%s is %s, but without goTemplate a list generator takes only strings", field.Key, shape))
			}
		}
	}
	more, broken := manifest.First(manifest.Parse(spec.Get("elementsYaml").Text()))
	set.fail(broken)
	for _, element := range slices.Concat(spec.Get("elements").Items(), more.Items()) {
		results = append(results, parameters{values: element})
	}
	return results
}

func (set *applicationSet) matrix(spec, outer *manifest.Value) (results []parameters) {
	generators := spec.Get("generators").Items()
	if len(generators) != 2 {
		set.fail(problem.Invalid(spec.Place(), "a matrix takes two generators, and this one has %d", len(generators)))
		return nil
	}
	for _, first := range set.generate(generators[0], outer) {
		for _, second := range set.generate(generators[1], first.values.Merge(outer)) {
			for _, field := range second.values.Fields() {
				other := first.values.Get(field.Key.String())
				if !set.goTemplate && other != nil && !other.Text().IsUnknown() && !field.Value.Text().IsUnknown() &&
					other.String() != field.Value.String() {
					set.fail(problem.Invalid(generators[1].Place(), "both generators of this matrix give %s, with different values", field.Key))
				}
			}
			results = append(results, second.under(first))
		}
	}
	return results
}

func (p parameters) under(top parameters) parameters {
	return parameters{p.values.Merge(top.values), slices.Concat(p.files, top.files)}
}

func orEmpty(m *manifest.Value) *manifest.Value { return m.Without() }

func (set *applicationSet) merge(spec, outer *manifest.Value) (merged []parameters) {
	identify := func(result parameters) string {
		var identity []any
		for _, key := range spec.Get("mergeKeys").Items() {
			identity = append(identity, result.values.Get(key.String()).Data())
		}
		return values.JSON(identity)
	}
	for i, generator := range spec.Get("generators").Items() {
		results := set.generate(generator, outer)
		byIdentity := map[string]parameters{}
		for _, result := range results {
			byIdentity[identify(result)] = result
		}
		if len(byIdentity) < len(results) {
			set.fail(problem.Invalid(generator.Place(), "two results of this generator have the same mergeKeys"))
		}
		if i == 0 {
			merged = results
			continue
		}
		for j, base := range merged {
			if top, found := byIdentity[identify(base)]; found {
				merged[j] = base.under(top)
				continue
			}
			// An unknown result may have the keys of any other.
			for _, top := range results {
				if top.values.IsOpen() {
					merged[j] = base.under(top)
				} else if base.values.IsOpen() && len(merged) <= maxParameterSets {
					merged = append(merged, base.under(top))
				}
			}
		}
	}
	return merged
}

// flat returns nested values as a map from dotted keys to strings.
func flat(nested *manifest.Value) *manifest.Value {
	var fields []manifest.Field
	var add func(prefix string, value *manifest.Value)
	add = func(prefix string, value *manifest.Value) {
		for _, field := range value.Fields() {
			add(prefix+"."+field.Key.String(), field.Value)
		}
		for i, item := range value.Items() {
			add(prefix+"."+strconv.Itoa(i), item)
		}
		if shape := value.Shape(); shape == lint.Map || shape == lint.List || prefix == "" {
			return
		}
		if value.Shape() != lint.String {
			value = manifest.String(text.Computed(fmt.Sprint(value.Data()), value.Place()))
		}
		fields = append(fields, manifest.Field{Key: manifest.Plain(prefix[1:]), Value: value})
	}
	add("", nested)
	return manifest.Map(nested.Place(), fields...)
}

// selects applies a label selector. Unlike Kubernetes, Argo CD admits any text as a label.
func selects(selector, labels *manifest.Value) bool {
	for _, field := range selector.Get("matchLabels").Fields() {
		if label := labels.Get(field.Key.String()); label == nil || label.String() != field.Value.String() {
			return false
		}
	}
	for _, expression := range selector.Get("matchExpressions").Items() {
		label := labels.Get(expression.Get("key").String())
		listed := label != nil && slices.Contains(expression.Get("values").Strings(), label.String())
		holds := map[string]bool{"In": listed, "NotIn": !listed, "Exists": label != nil, "DoesNotExist": label == nil}
		if !holds[expression.Get("operator").String()] {
			return false
		}
	}
	return true
}
