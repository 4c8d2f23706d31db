// Package argocd reads releases from Argo CD's Applications and ApplicationSets.
package argocd

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const group = "argoproj.io"

// Find is a [source.Finder]. Each Application is a unit, whether it is written
// out or generated.
func Find(repository *source.Repository) (units []source.Unit) {
	checkout := manifest.Open(repository)
	for _, root := range kustomize.Roots(checkout, checkout.Mentioning(group+"/v1alpha1", "Application")) {
		build := kustomize.Target{Path: root, AsWritten: true}.Memo(checkout)
		units = append(units, kustomize.Unit(build, "Application", "ApplicationSet"))
		units = append(units, Units(checkout, build)...)
	}
	return units
}

// Units returns those of the Applications and ApplicationSets among some objects.
func Units(checkout *manifest.Checkout, build func(*workspace.Snapshot) *kustomize.Result) (units []source.Unit) {
	for i, object := range build(checkout.Snapshot).Objects {
		current := func(snapshot *workspace.Snapshot) *kustomize.Object { return build(snapshot).Object(i) }
		switch {
		case object.Is(group, "Application"):
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				object := current(snapshot)
				found := readApplication(checkout.In(snapshot), object.Value, object.Doubt, false)
				found.Files = object.Files
				return found
			})
		case object.Is(group, "ApplicationSet"):
			units = append(units, setUnits(checkout, current)...)
		}
	}
	return units
}

// setUnits returns a unit for each recipe of an ApplicationSet's generators.
func setUnits(checkout *manifest.Checkout, current func(*workspace.Snapshot) *kustomize.Object) []source.Unit {
	compute := func(snapshot *workspace.Snapshot) *applicationSet {
		return expand(checkout.In(snapshot), current(snapshot))
	}
	first := compute(checkout.Snapshot)
	expanded := manifest.Memo(first, func(snapshot *workspace.Snapshot) bool {
		return current(snapshot) != first.Object || first.checkout.Inputs.ChangedIn(snapshot)
	}, compute)

	units := make([]source.Unit, len(first.recipes))
	for i := range units {
		units[i] = func(snapshot *workspace.Snapshot) (found source.Found) {
			if set := expanded(snapshot); i < len(set.recipes) {
				found = set.read(checkout.In(snapshot), set.recipes[i])
				found.Files = slices.Concat(set.Files, set.recipes[i].files)
			}
			return found
		}
	}
	return units
}

// read returns the releases of one recipe.
func (set *applicationSet) read(checkout manifest.View, o recipe) source.Found {
	application := set.finalized(o.application(set.Get("spec", "templatePatch")))
	if o.failure != nil {
		return set.unchecked(checkout, o, o.failure)
	}
	found := readApplication(checkout, application, nil, len(o.values.Fields()) > 0)
	if len(found.Releases) == 0 && o.values.IsOpen() {
		return set.unchecked(checkout, o, problem.Unchecked(o.values.Get(text.StandIn).Place(), "the Applications of this generator went unchecked, since it needs data that is not in the checkout"))
	}
	for _, spec := range found.Releases {
		if o.doubt.File != nil {
			spec.AddUnknown(o.doubt)
		}
	}
	return found
}

// unchecked stands for the Applications that a recipe should have given. Their
// charts count as used, so that nothing tries them without their values.
func (set *applicationSet) unchecked(checkout manifest.View, o recipe, why *problem.Problem) source.Found {
	found := readApplication(checkout, o.template.With(set.Get("metadata"), "metadata"), why, false)
	mayMatter := why.Rule != rule.NotChecked || slices.ContainsFunc(sourcesOf(o.template), mayBecomeHelm)
	if len(found.Releases) == 0 && mayMatter {
		// This is only a note, since the template may deploy no chart.
		found.Problems = []problem.Problem{*problem.Skipped(why.At, "%s", why.Message)}
	}
	return found
}
