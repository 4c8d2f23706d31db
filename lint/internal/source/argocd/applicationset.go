package argocd

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// maxParameterSets limits the sets of parameters that the generators of one
// ApplicationSet make, nested ones included.
const maxParameterSets = 20_000

// An applicationSet is an ApplicationSet whose generators have run.
type applicationSet struct {
	*kustomize.Object
	checkout *manifest.Checkout
	snapshot *workspace.Snapshot
	renderer *renderer

	// clusterFiles returns the manifests that may register a cluster.
	clusterFiles func() []string
	recipes      []recipe
	inputs       manifest.Inputs
	made         int
}

// A recipe is what it takes to make one Application, or why a generator gave none.
type recipe struct {
	parameters
	template *manifest.Value
	failure  *problem.Problem
}

// parameters are one result of a generator. Without goTemplate, they are a flat
// map of strings.
type parameters struct {
	values *manifest.Value
	// files are those that the generator read for them.
	files []string
}

// unknownParameters stands for the results of a generator that needs data which is not in the checkout.
func unknownParameters(at text.Place) []parameters {
	return []parameters{{values: orEmpty(nil).With(manifest.String(text.Unknown(at)), text.StandIn)}}
}

// isOpen reports whether some parameters stand for unknown ones too.
func isOpen(given *manifest.Value) bool { return given.Get(text.StandIn) != nil }

func expand(checkout *manifest.Checkout, snapshot *workspace.Snapshot, object *kustomize.Object) *applicationSet {
	spec := object.Get("spec")
	set := &applicationSet{
		Object: object, checkout: checkout, snapshot: snapshot, renderer: newRenderer(spec), inputs: manifest.Inputs{},
	}
	set.clusterFiles = sync.OnceValue(func() []string { return checkout.Mentioning([]string{secretType}) })
	for _, generator := range spec.Get("generators").Items() {
		template := spec.Get("template").Overlay(kindOf(generator).Value.Get("template"), false)
		results, failure := set.generate(generator, nil)
		if failure = cmp.Or(object.Doubt, failure); failure != nil {
			set.recipes = append(set.recipes, recipe{template: template, failure: failure})
			continue
		}
		for _, result := range results {
			set.recipes = append(set.recipes, recipe{parameters: result, template: template})
		}
	}
	return set
}

// application fills in the template.
func (set *applicationSet) application(o recipe, r *renderer) (*manifest.Value, *problem.Problem) {
	if o.failure != nil {
		return nil, o.failure
	}
	application, failure := o.template, (*problem.Problem)(nil)
	if len(o.values.Fields()) > 0 {
		application, failure = r.value(o.template, o.values)
	}
	patch := set.Get("spec", "templatePatch")
	if failure != nil || patch.String() == "" {
		return application, failure
	}
	rendered, failure := r.text(patch.Text(), o.values)
	if failure != nil {
		return nil, failure
	}
	changes, failure := manifest.First(manifest.Parse(rendered))
	if failure != nil && rendered.IsUnknown() {
		failure = problem.Unchecked(patch.Place(), "these Applications went unchecked, since this patch is known only at deploy time")
	}
	return application.Merge(changes), cmp.Or(failure, unmergeable(application, changes))
}

// unmergeable finds a map or a list that both valuesObjects have. The strategic
// merge looks for its field in the Go type of an Application, which has none.
func unmergeable(application, patch *manifest.Value) *problem.Problem {
	keys := []string{"spec", "source", "helm", "valuesObject"}
	for _, field := range patch.Get(keys...).Fields() {
		other, shape := application.Get(keys...).Field(field.Key.String()), field.Value.Shape()
		if (shape == lint.Map || shape == lint.List) && other.Value.Shape() == shape {
			return problem.Invalid(field.Key.Place(), "Argo CD cannot merge this patch, since the template's valuesObject has %s under %s too", shape, field.Key).
				WithHelp(fmt.Sprintf("write all of %s in one of the two", field.Key)).
				WithRelated("the template has it here", other.Key.Place())
		}
	}
	return nil
}
