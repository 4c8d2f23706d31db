package argocd

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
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
	renderer
	checkout manifest.View

	// clusterFiles returns the manifests that may register a cluster.
	clusterFiles func() []string
	recipes      []recipe
	made         int
}

// A recipe is what it takes to make one Application. Its renderer has failed if a generator gave none.
type recipe struct {
	parameters
	renderer
	template *manifest.Value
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
	return []parameters{{values: orEmpty(nil).Opened(at)}}
}

func expand(checkout manifest.View, object *kustomize.Object) *applicationSet {
	spec := object.Get("spec")
	set := &applicationSet{Object: object, checkout: checkout, renderer: newRenderer(spec)}
	set.clusterFiles = sync.OnceValue(func() []string { return checkout.Mentioning(secretType) })
	for _, generator := range spec.Get("generators").Items() {
		template := spec.Get("template").Overlay(kindOf(generator).Value.Get("template"), false)
		set.failure = object.Doubt
		results := set.generate(generator, nil)
		if set.failure != nil {
			results = []parameters{{}}
		}
		for _, result := range results {
			set.recipes = append(set.recipes, recipe{result, set.renderer, template})
		}
	}
	return set
}

// application fills in the template, and applies the templatePatch.
func (o *recipe) application(patch *manifest.Value) *manifest.Value {
	application := o.template
	if len(o.values.Fields()) > 0 {
		application = o.value(o.template, o.values)
	}
	rendered := o.text(patch.Text(), o.values)
	changes, broken := manifest.First(manifest.Parse(rendered))
	if broken != nil && rendered.IsUnknown() {
		broken = problem.Unchecked(patch.Place(), "these Applications went unchecked, since this patch is known only at deploy time")
	}
	o.fail(cmp.Or(broken, unmergeable(application, changes)))
	return application.Merge(changes)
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
