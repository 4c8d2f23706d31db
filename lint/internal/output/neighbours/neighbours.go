// Package neighbours finds what a release's cluster is given beside it: plain manifests, and other releases.
//
// It renders another release only if the text of one of the two names something of the other. So a check
// of one file costs little, and sees just what a check of all does.
package neighbours

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/evaluate"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/config"
	"github.com/helmvet/helmvet/lint/internal/source/fleet"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
)

// An Index holds the clusters of one fleet. It is safe for concurrent use.
type Index struct {
	evaluator *evaluate.Evaluator
	fleet     *fleet.Fleet
	config    *config.Config
	releases  map[string][]*fleet.Release
	manifests map[string][]func() []cluster.Member

	named    once.Map[string, []cluster.Member, error]
	rendered once.Map[*fleet.Release, []cluster.Member, error]
	texts    once.Map[*fleet.Release, text, error]
	charts   once.Map[string, words, error]
}

// New returns the index of a fleet. It reads nothing yet.
func New(evaluator *evaluate.Evaluator, f *fleet.Fleet, settings *config.Config) *Index {
	x := &Index{
		evaluator: evaluator, fleet: f, config: settings,
		releases: map[string][]*fleet.Release{}, manifests: map[string][]func() []cluster.Member{},
	}
	for _, u := range f.Units {
		for _, m := range u.Manifests {
			read := sync.OnceValue(func() []cluster.Member { return membersOf(m) })
			x.manifests[m.Cluster] = append(x.manifests[m.Cluster], read)
		}
	}
	for _, r := range f.Releases {
		if IsKnown(r.Spec) && r.Foreign == "" {
			x.releases[r.Cluster] = append(x.releases[r.Cluster], r)
		}
	}
	delete(x.manifests, "")
	return x
}

// IsKnown reports whether it is known which cluster a release goes to, and with which objects.
func IsKnown(spec *release.Spec) bool {
	return spec.Cluster != "" && !spec.Guessed && !spec.Unchecked && !spec.IsPatched && !spec.NoCluster
}

// Around returns the objects beside a release that may have to do with its own. A nil Index has none.
func (x *Index) Around(spec *release.Spec, own []cluster.Member) []cluster.Member {
	if x == nil || spec.IsPatched || spec.IsDefaults {
		return nil
	}
	namespaces := []string{cmp.Or(spec.Namespace, "default")}
	for _, m := range own {
		if m.Namespace != "" && !slices.Contains(namespaces, m.Namespace) {
			namespaces = append(namespaces, m.Namespace)
		}
	}
	around := x.Plain(spec)
	wanted := cluster.NewView(own, around, kube.Cluster{}).Wanted()
	names, chart := namesOf(spec), chartName(spec)
	for _, m := range own {
		names = append(names, m.Name)
	}
	for _, other := range x.Others(spec) {
		its := x.textOf(other)
		mayMake := func(id object.ID) bool {
			return (id.Namespace == "" || id.Namespace == other.Namespace) && its.mayMake(id)
		}
		// A chart always spells its own name, so in a second release of it only the values count.
		namesChart := its.given.set[chart] || chart != chartName(other.Spec) && its.chart.set[chart]
		mayRefer := slices.Contains(namespaces, other.Namespace) && (namesChart || slices.ContainsFunc(names, its.has))
		if mayRefer || slices.ContainsFunc(wanted, mayMake) || slices.ContainsFunc(signsOfGates, its.has) {
			around = append(around, x.Members(other)...)
		}
	}
	return cluster.Reaching(around, namespaces...)
}

// signsOfGates are the words that it takes to print something which admits objects or not.
var signsOfGates = []string{
	"LimitRange", "pod-security.kubernetes.io", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
}

// Others returns the other releases of a release's cluster.
func (x *Index) Others(spec *release.Spec) []*fleet.Release {
	if !IsKnown(spec) {
		return nil
	}
	isItself := func(r *fleet.Release) bool { return IsSame(r.Spec, spec) }
	return slices.DeleteFunc(slices.Clone(x.releases[spec.Cluster]), isItself)
}

// IsSame reports whether two deploys to one cluster are of the same release.
func IsSame(a, b *release.Spec) bool {
	return a.Name == b.Name && a.Namespace == b.Namespace && a.Deployer.Label == b.Deployer.Label
}

// Files returns those of the plain manifests that may have to do with a release's namespace.
func (x *Index) Files(spec *release.Spec) (files []string) {
	for _, m := range cluster.Reaching(x.Plain(spec), cmp.Or(spec.Namespace, "default")) {
		files = append(files, m.Template)
	}
	return slices.Compact(files)
}

// Members returns what a release gives the cluster, as its neighbours see it. That is nothing if it does not render.
func (x *Index) Members(r *fleet.Release) []cluster.Member {
	members, _ := x.rendered.Get(r, func() ([]cluster.Member, error) {
		e := x.evaluator.Render(r.Spec)
		if !e.Renderable || e.Merged.Partial || e.Output.FailsBy(lint.Parsing) {
			return nil, nil
		}
		members := slices.Clone(e.Output.Members())
		for i := range members {
			members[i].Origin = "of the release " + e.Name
		}
		return members, nil
	})
	return members
}

// Plain returns the plain manifests of a release's cluster, and those that its configuration names.
func (x *Index) Plain(spec *release.Spec) (members []cluster.Member) {
	for _, read := range x.manifests[spec.Cluster] {
		members = append(members, read()...)
	}
	for _, name := range x.config.Of(spec).Manifests {
		own, _ := x.named.Get(name, func() ([]cluster.Member, error) {
			return membersOf(kustomize.ManifestsAt(*x.fleet.Repository(), name)), nil
		})
		members = append(members, own...)
	}
	return members
}

func membersOf(given source.Manifests) (members []cluster.Member) {
	for file, manifest := range given.All {
		if m, matters := cluster.Plain(manifest, file, given.Namespace); matters {
			members = append(members, m)
		}
	}
	return members
}

// mayMake reports whether a release may make an object, or one whose name is a slip away.
func (t text) mayMake(id object.ID) bool {
	isOwn := func(name string) bool { return name != "" && strings.Contains(id.Name, name) }
	// Most releases name a class, and one that is spelt right needs no look.
	isNamed := id.Namespace != "" && (t.has(id.Name) || slices.ContainsFunc(t.names, isOwn))
	return isNamed || spelling.Slip(id.Name, t.given.list) != "" || spelling.Slip(id.Name, t.chart.list) != ""
}
