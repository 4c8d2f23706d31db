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
func (set *applicationSet) generate(generator, outer *manifest.Value) (results []parameters, failure *problem.Problem) {
	kind := kindOf(generator)
	spec := kind.Value.Without("values", "template")
	if kind.Key.String() != "matrix" && kind.Key.String() != "merge" && len(outer.Fields()) > 0 {
		if spec, failure = set.renderer.value(spec, outer); failure != nil {
			return nil, failure
		}
	}
	switch kind.Key.String() {
	case "list":
		results, failure = set.list(spec)
	case "git":
		results, failure = set.git(spec, outer)
	case "clusters":
		results = set.clusters(spec)
	case "matrix":
		results, failure = set.matrix(spec, outer)
	case "merge":
		results, failure = set.merge(spec, outer)
	case "":
		failure = problem.Invalid(generator.Place(), "this generator does not say what kind it is")
	default:
		results = unknownParameters(kind.Key.Place())
	}
	for i := 0; i < len(results) && failure == nil; i++ {
		results[i].values, failure = set.withValues(results[i].values, kind.Value.Get("values"), outer)
	}
	// Even a generator with no result counts against the limit.
	if set.made += max(len(results), 1); failure == nil && set.made > maxParameterSets {
		failure = problem.OverLimit(kind.Key.Place(), "these Applications went unchecked: the generators make more than %d sets of parameters", maxParameterSets)
	}
	if failure != nil && failure.At.File == nil {
		failure.At = generator.Place()
	}
	if selector := generator.Get("selector"); selector != nil {
		results = slices.DeleteFunc(results, func(result parameters) bool {
			return !isOpen(result.values) && !selects(selector, flat(result.values))
		})
	}
	return results, failure
}

// withValues adds a generator's own values to one of its results, and flattens it unless the templates are Go's.
func (set *applicationSet) withValues(result, extra, outer *manifest.Value) (*manifest.Value, *problem.Problem) {
	shaped := flat
	if set.renderer.goTemplate {
		shaped = orEmpty
	}
	if extra == nil {
		return shaped(result), nil
	}
	rendered, failure := set.renderer.value(extra, orEmpty(outer).Merge(shaped(result)))
	return shaped(result.With(rendered, "values")), failure
}

func (set *applicationSet) list(spec *manifest.Value) ([]parameters, *problem.Problem) {
	more, failure := manifest.First(manifest.Parse(spec.Get("elementsYaml").Text()))
	if spec.Get("elementsYaml").Text().IsUnknown() {
		return unknownParameters(spec.Place()), nil
	}
	elements := slices.Concat(spec.Get("elements").Items(), more.Items())
	results := make([]parameters, len(elements))
	for i, element := range elements {
		if results[i].values = element; set.renderer.goTemplate {
			continue
		}
		for _, field := range slices.Concat(element.Without("values").Fields(), element.Get("values").Fields()) {
			if shape := field.Value.Shape(); shape != lint.String && i < len(spec.Get("elements").Items()) {
				return nil, problem.Invalid(field.Value.Place(), "%s is %s, but without goTemplate a list generator takes only strings", field.Key, shape)
			}
		}
	}
	return results, failure
}

func (set *applicationSet) matrix(spec, outer *manifest.Value) ([]parameters, *problem.Problem) {
	generators := spec.Get("generators").Items()
	if len(generators) != 2 {
		return nil, problem.Invalid(spec.Place(), "a matrix takes two generators, and this one has %d", len(generators))
	}
	firsts, failure := set.generate(generators[0], outer)
	if failure != nil {
		return nil, failure
	}
	var results []parameters
	for _, first := range firsts {
		seconds, failure := set.generate(generators[1], first.values.Merge(outer))
		if failure != nil {
			return nil, failure
		}
		for _, second := range seconds {
			for _, field := range second.values.Fields() {
				other := first.values.Get(field.Key.String())
				if !set.renderer.goTemplate && other != nil && !other.Text().IsUnknown() && !field.Value.Text().IsUnknown() &&
					other.String() != field.Value.String() {
					return nil, problem.Invalid(generators[1].Place(), "both generators of this matrix give %s, with different values", field.Key)
				}
			}
			results = append(results, second.under(first))
		}
	}
	return results, nil
}

func (p parameters) under(top parameters) parameters {
	return parameters{p.values.Merge(top.values), slices.Concat(p.files, top.files)}
}

func orEmpty(m *manifest.Value) *manifest.Value { return m.Without() }

func (set *applicationSet) merge(spec, outer *manifest.Value) ([]parameters, *problem.Problem) {
	identify := func(result parameters) string {
		var identity []any
		for _, key := range spec.Get("mergeKeys").Items() {
			identity = append(identity, result.values.Get(key.String()).Data())
		}
		return values.JSON(identity)
	}
	var merged []parameters
	for i, generator := range spec.Get("generators").Items() {
		results, failure := set.generate(generator, outer)
		if failure != nil {
			return nil, failure
		}
		byIdentity := map[string]parameters{}
		for _, result := range results {
			byIdentity[identify(result)] = result
		}
		if len(byIdentity) < len(results) {
			return nil, problem.Invalid(generator.Place(), "two results of this generator have the same mergeKeys")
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
				if isOpen(top.values) {
					merged[j] = base.under(top)
				} else if isOpen(base.values) && len(merged) <= maxParameterSets {
					merged = append(merged, base.under(top))
				}
			}
		}
	}
	return merged, nil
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
