package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/argocd"
	"github.com/helmvet/helmvet/lint/internal/source/flux"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/source/printed"
)

// A printout is what a parent prints.
type printout struct {
	*follower
	parent *Release
	inputs manifest.Inputs
	first  *printed.Output
	// current renders the parent again for a snapshot in which one of its files has changed.
	current func(*workspace.Snapshot) *printed.Output
	units   once.Map[int, []source.Unit, error]
}

// A printedUnit says where a unit lies in a printout, and which checkout it is read in.
type printedUnit struct {
	checkout    *manifest.Checkout
	part, index int
}

// A reading is [printed.Skim] or [printed.Read].
type reading func(*evaluate.Evaluation, *workspace.Snapshot) *printed.Output

func (w *follower) printoutOf(parent *Release, read reading) *printout {
	evaluator, p := w.search.Evaluator, &printout{follower: w, parent: parent, inputs: manifest.Inputs{}}
	for _, name := range parent.Reads {
		_, _ = p.inputs.Read(w.Snapshot, name) // The parent reports a file that cannot be read.
	}
	if p.first = read(evaluator.Peek(parent.Spec), evaluator.Snapshot); len(p.first.Parts) > 0 {
		parent.Printed = p.first
	}
	p.current = manifest.Memo(p.first, p.inputs.ChangedIn, func(edited *workspace.Snapshot) *printed.Output {
		specs := w.Reread(parent.Unit, edited).Releases
		if i := slices.IndexFunc(specs, func(spec *release.Spec) bool { return spec.ID == parent.ID }); i >= 0 {
			return read(evaluator.Peek(specs[i]), evaluator.Snapshot)
		}
		return &printed.Output{}
	})
	return p
}

// unitsOf returns the units among the objects of one part.
func (p *printout) unitsOf(part int, checkout *manifest.Checkout) []source.Unit {
	build := func(snapshot *workspace.Snapshot) *kustomize.Result {
		if parts := p.current(snapshot).Parts; part < len(parts) {
			return kustomize.Given(parts[part](), p.inputs)
		}
		return &kustomize.Result{}
	}
	units, _ := p.units.Get(part, func() ([]source.Unit, error) {
		build := manifest.Memo(build(p.Snapshot), p.inputs.ChangedIn, build)
		units := slices.Concat(argocd.Units(checkout, build), p.flux.Units(checkout, build))
		for i, unit := range units {
			units[i] = func(snapshot *workspace.Snapshot) source.Found {
				return p.asChild(unit(snapshot), p.current(snapshot))
			}
		}
		return units, nil
	})
	return units
}

// clusterUnder returns the cluster of something that a parent prints. Two parents may use one name for two
// clusters, and a release that is written out never has to wait for one to be rendered.
func clusterUnder(parent *Release, cluster string) string {
	isParents := strings.HasPrefix(cluster, argocd.OwnCluster) || cluster == flux.PrintedCluster
	switch {
	case cluster == "":
		return ""
	case isParents && parent.IsPrinted:
		return parent.Cluster
	case isParents:
		return parent.Task.Name
	}
	return parent.root().Task.Name + " " + cluster
}

// asChild adds what a unit inherits from the parent that has printed it.
func (p *printout) asChild(found source.Found, output *printed.Output) source.Found {
	parent := p.parent
	found.Files, found.Secrets = slices.Concat(found.Files, parent.Reads), slices.Concat(found.Secrets, output.Secrets)
	for i, m := range found.Manifests {
		found.Manifests[i].Cluster = clusterUnder(parent, m.Cluster)
	}
	for _, spec := range found.Releases {
		spec.Cluster = clusterUnder(parent, spec.Cluster)
		spec.IsPrinted, spec.IsAside = true, p.search.CommandLine != nil
		spec.Environment = cmp.Or(spec.Environment, parent.Environment)
		spec.Guessed = output.IsPartial || parent.Guessed && !parent.IsEnvironment
		if parent.Guessed && !parent.HasOverrides() {
			spec.ExcuseMissingFiles() // A default such as "environment: example" may be part of a name.
		}
		for i := range spec.Layers {
			spec.Layers[i].Reprinted = true
		}
		for i, own := range spec.Problems {
			if own.Key == nil {
				spec.Problems[i].Key = output.KeyAt(own.At.Span)
			}
		}
	}
	return found
}
