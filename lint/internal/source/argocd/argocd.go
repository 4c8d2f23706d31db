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
func Find(repository *source.Repository) []source.Unit {
	checkout := manifest.Open(repository)
	files := checkout.Mentioning([]string{group + "/v1alpha1", "Application"})
	if len(files) == 0 {
		return nil
	}
	var units []source.Unit
	for _, root := range kustomize.Roots(checkout, files) {
		build := kustomize.Target{Path: root, AsWritten: true}.Memo(checkout)
		units = append(units, kustomize.Unit(build, "Application", "ApplicationSet"))
		units = append(units, Units(checkout, build)...)
	}
	return units
}

// Units returns those of the Applications and ApplicationSets among some objects.
func Units(checkout *manifest.Checkout, build func(*workspace.Snapshot) *kustomize.Result) (units []source.Unit) {
	first := build(checkout.Snapshot)
	for i, object := range first.Objects {
		current := func(snapshot *workspace.Snapshot) *kustomize.Object { return build(snapshot).Object(i) }
		switch {
		case object.Is(group, "Application"):
			units = append(units, func(snapshot *workspace.Snapshot) source.Found {
				object := current(snapshot)
				found := readApplication(checkout, snapshot, object.Value, object.Doubt, false)
				found.Files = object.Files
				return found
			})
		case object.Is(group, "ApplicationSet"):
			units = append(units, setUnits(checkout, current, first.Inputs)...)
		}
	}
	return units
}

// setUnits returns a unit for each recipe of an ApplicationSet's generators.
func setUnits(
	checkout *manifest.Checkout, current func(*workspace.Snapshot) *kustomize.Object, inputs manifest.Inputs,
) []source.Unit {
	compute := func(snapshot *workspace.Snapshot) *applicationSet {
		return expand(checkout, snapshot, current(snapshot))
	}
	first := compute(checkout.Snapshot)
	expanded := manifest.Memo(first, func(snapshot *workspace.Snapshot) bool {
		return inputs.ChangedIn(snapshot) || first.inputs.ChangedIn(snapshot)
	}, compute)

	units := make([]source.Unit, len(first.recipes))
	for i := range units {
		units[i] = func(snapshot *workspace.Snapshot) source.Found {
			set := expanded(snapshot)
			if i >= len(set.recipes) {
				return source.Found{}
			}
			found := set.read(set.recipes[i])
			found.Files = slices.Concat(set.Files, set.recipes[i].files)
			return found
		}
	}
	return units
}

// read returns the releases of one recipe.
func (set *applicationSet) read(o recipe) source.Found {
	own := *set.renderer // Recipes are read side by side.
	application, failure := set.application(o, &own)
	if failure != nil {
		return set.unchecked(o, failure)
	}
	found := readApplication(set.checkout, set.snapshot, set.finalized(application), nil, len(o.values.Fields()) > 0)
	if len(found.Releases) == 0 && isOpen(o.values) {
		return set.unchecked(o, problem.Unchecked(o.values.Get(text.StandIn).Place(), "the Applications of this generator went unchecked, since it needs data that is not in the checkout"))
	}
	for _, spec := range found.Releases {
		if own.doubt.File != nil {
			spec.AddUnknown(own.doubt)
		}
	}
	return found
}

// unchecked stands for the Applications that a recipe should have given. Their
// charts count as used, so that nothing tries them without their values.
func (set *applicationSet) unchecked(o recipe, why *problem.Problem) source.Found {
	standIn := o.template.With(set.Get("metadata"), "metadata")
	found := readApplication(set.checkout, set.snapshot, standIn, why, false)
	mayMatter := why.Rule != rule.NotChecked || slices.ContainsFunc(sourcesOf(o.template), mayBecomeHelm)
	if len(found.Releases) == 0 && mayMatter {
		// This is only a note, since the template may deploy no chart.
		found.Problems = []problem.Problem{*problem.Skipped(why.At, "%s", why.Message)}
	}
	return found
}
