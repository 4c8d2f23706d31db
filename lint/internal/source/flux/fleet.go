package flux

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/gotemplate"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// maxBuilds limits the Kustomizations that are followed in one repository.
const maxBuilds = 20_000

// A fleet is everything that Flux would build from a checkout, for any cluster.
type fleet struct {
	checkout *manifest.Checkout
	builds   []*build
	byName   map[objectName][]entry
	// followed counts the Kustomizations that led to a build.
	followed int
	problems []problem.Problem
	// written is the fleet of the checkout, if this one holds only what a chart prints.
	written  func() *fleet
	language *gotemplate.Language
	gates    once.Map[string, []string, error]
}

// hasGate reports whether some manifest turns on a feature gate of Flux's controllers.
func (f *fleet) hasGate(name string) bool {
	files, _ := f.gates.Get(name, func() ([]string, error) { return f.checkout.Mentioning(name + "=true"), nil })
	return len(files) > 0
}

// A tree is a root of the checkout, and all that its Kustomizations lead to.
type tree struct {
	root   string
	builds []*build
	// isCluster says that one of its Kustomizations deploys the root itself, as
	// after flux bootstrap. Then nothing outside the tree is in that cluster.
	isCluster bool
	// leftOut says that the root lies in a folder that is built without it.
	// What that build would do to it is not known.
	leftOut bool
	// doubt, if not empty, says why the tree may not be deployed.
	doubt    string
	problems []problem.Problem
}

// clusterFolder matches the prod of clusters/prod/apps.yaml, which is the layout of Flux's own guide.
var clusterFolder = regexp.MustCompile(`(?:^|/)clusters/([^/]+)/`)

// cluster names the cluster that the tree goes to, or returns "".
func (t *tree) cluster() string {
	if t.isCluster {
		if _, name, isWithin := strings.Cut("/"+t.builds[0].path, "/clusters/"); isWithin {
			return strings.TrimSuffix(name, "/flux-system") // That tells clusters/prod/eu from clusters/test/eu.
		}
		return strings.Trim(path.Base(t.builds[0].path), ".")
	}
	if match := clusterFolder.FindStringSubmatch(t.root + "/"); match != nil && path.Ext(match[1]) == "" {
		return match[1]
	}
	return ""
}

// A build is one run of kustomize.
type build struct {
	tree *tree
	path string
	// by is the Kustomization that asks for it. For a root, by.build is nil.
	by     entry
	first  *kustomize.Result
	result func(*workspace.Snapshot) *kustomize.Result
}

// An entry is one object of a build.
type entry struct {
	*build
	index int
}

func (e entry) object(snapshot *workspace.Snapshot) *kustomize.Object {
	return e.result(snapshot).Object(e.index)
}

// discover builds the roots and follows their Kustomizations. A root that a
// Kustomization deploys counts only in the form that this gives it.
func discover(checkout *manifest.Checkout, roots []string) *fleet {
	f := &fleet{checkout: checkout, byName: map[objectName][]entry{}, language: newLanguage()}
	trees := make([]*tree, len(roots))
	for i, root := range roots {
		trees[i] = &tree{root: root}
		f.add(&build{tree: trees[i], path: root})
	}
	deployed := map[string]bool{} // by the path of a file or folder
	isDeployed := func(t *tree) bool { return deployed[t.root] }
	for _, t := range trees {
		if isDeployed(t) {
			continue
		}
		f.grow(t)
		for _, b := range t.builds {
			for _, name := range b.deploys() {
				deployed[name] = deployed[name] || name != t.root
			}
		}
	}

	trees = slices.DeleteFunc(trees, isDeployed)
	built := map[string]bool{}
	f.byName = map[objectName][]entry{}
	for _, t := range trees {
		f.builds, f.problems = append(f.builds, t.builds...), append(f.problems, t.problems...)
		for _, b := range t.builds {
			f.index(b)
			built[b.path] = built[b.path] || b.by.build != nil
		}
	}
	for _, t := range trees {
		for dir := t.root; dir != path.Dir(dir) && !t.isCluster; dir = path.Dir(dir) {
			t.leftOut = t.leftOut || built[path.Dir(dir)]
		}
	}
	f.doubtStrays(trees)
	return f
}

// doubtStrays marks the trees that lie apart from all which lead somewhere, as an archive does.
func (f *fleet) doubtStrays(trees []*tree) {
	var homes []string
	for _, t := range trees {
		if leads := t.isCluster || len(t.builds) > 1; leads && f.checkout.Has(t.root) {
			homes = append(homes, path.Dir(t.root))
		} else if leads {
			homes = append(homes, t.root)
		} else if t.cluster() != "" && len(t.problems) > 0 {
			return // Nothing tells where this cluster leads.
		}
	}
	for _, t := range trees {
		isHome := func(dir string) bool { return workspace.Within(t.root, dir) }
		if len(homes) > 0 && t.cluster() == "" && !slices.ContainsFunc(homes, isHome) {
			t.doubt = "no Kustomization of this repository leads here"
		}
	}
}

// deploys returns the roots that a Kustomization's build may stand for: its
// files, and the folders of its kustomization files.
func (b *build) deploys() (names []string) {
	if b.by.build == nil {
		return nil
	}
	for name := range b.first.Inputs {
		if names = append(names, name); kustomize.IsKustomization(name) {
			names = append(names, path.Dir(name))
		}
	}
	return names
}

// add runs a build and makes it part of its tree.
func (f *fleet) add(b *build) {
	compute := func(snapshot *workspace.Snapshot) *kustomize.Result {
		target := kustomize.Target{Path: b.path}
		if b.by.build != nil {
			target.Extra = overlayOf(f.kustomization(snapshot, b.by).Get("spec"))
		}
		result := target.Build(f.checkout, snapshot)
		f.addResources(result)
		return result
	}
	b.first = compute(f.checkout.Snapshot)
	b.result = manifest.Memo(b.first, b.changedIn, compute)
	b.tree.builds = append(b.tree.builds, b)
	f.index(b)
}

func (b *build) changedIn(snapshot *workspace.Snapshot) bool {
	return b != nil && (b.first.Inputs.ChangedIn(snapshot) || b.by.changedIn(snapshot))
}

// overlayOf returns what a Kustomization adds to the kustomization file in its path.
func overlayOf(spec *manifest.Value) *manifest.Value {
	overlay := manifest.Map(spec.Place()).With(spec.Get("targetNamespace"), "namespace")
	for _, key := range []string{"namePrefix", "nameSuffix", "components", "ignoreMissingComponents", "patches"} {
		overlay = overlay.With(spec.Get(key), key)
	}
	return overlay
}

// grow follows the Kustomizations of a tree, each once.
func (f *fleet) grow(t *tree) {
	followed := map[[2]string]bool{}
	for next := 0; next < len(t.builds); next++ {
		b := t.builds[next]
		for i, object := range b.first.Objects {
			if !object.Is(kustomizeGroup, "Kustomization") {
				continue
			}
			k := f.kustomization(f.checkout.Snapshot, entry{b, i})
			id := [2]string{k.Namespace(), k.Name()}
			if followed[id] {
				continue
			}
			followed[id] = true
			child := f.follow(entry{b, i}, k)
			if b.by.build == nil && child != nil && slices.Contains(child.deploys(), t.root) {
				// Start again from the build that the cluster really uses.
				t.isCluster, t.builds, t.problems, next = true, []*build{child}, nil, -1
				followed = map[[2]string]bool{id: true}
				break
			}
		}
	}
}

// follow builds what a Kustomization deploys, if that is in the checkout.
func (f *fleet) follow(by entry, k *manifest.Value) *build {
	name, sourceRef := k.Get("spec", "path"), k.Get("spec", "sourceRef")
	if sourceRef == nil {
		return nil // It is only a patch.
	}
	dir, inside := f.checkout.Resolve(f.checkout.Root, name.String())
	// The source that deploys the cluster itself is this repository, whatever its URL.
	isOurs := sourceRef.Kind() != "ExternalArtifact" && sourceRef.Get("name").String() == "flux-system"
	if !isOurs && sourceRef.Kind() != "ExternalArtifact" {
		origin := f.find(f.checkout.Snapshot, by, sourceRef, k.Namespace())
		isElsewhere := origin.build != nil && sourceRef.Kind() == "GitRepository" &&
			!f.checkout.MayBe(origin.object(f.checkout.Snapshot).Get("spec", "url").String())
		isOurs = dir != f.checkout.Root && !isElsewhere // The top folder could be that of any repository.
	}
	at := k.Get("metadata", "name").Place()
	if !inside || !isOurs || len(manifest.Beneath(f.checkout.Manifests, dir)) == 0 {
		by.tree.problems = append(by.tree.problems,
			*problem.Skipped(at, "helmvet cannot tell which folder of this checkout the Kustomization %s deploys, so its patches and variables went unchecked", k.Name()))
		return nil
	}
	if f.followed++; f.followed > maxBuilds {
		if f.followed == maxBuilds+1 {
			f.problems = append(f.problems, *problem.OverLimit(at, "this Kustomization and later ones were not followed: there are more than %d", maxBuilds))
		}
		return nil
	}
	mistakes, _ := kustomizationForm.Check(k)
	by.tree.problems = append(by.tree.problems, mistakes...)
	child := &build{tree: by.tree, path: dir, by: by}
	f.add(child)
	return child
}

// kustomization returns a Kustomization as the one above it leaves it.
func (f *fleet) kustomization(snapshot *workspace.Snapshot, e entry) *manifest.Value {
	if e.by.build == nil {
		// Any variables in its patches are most likely its own.
		return e.object(snapshot).Value
	}
	return f.variables(snapshot, e.build).substitute(e.object(snapshot).Value)
}
