// Package kustomize builds kustomizations, and keeps track of where each value
// was written.
//
// Kustomize's own filters apply every patch and replacement. Its loader is not
// used: it downloads bases, runs git and plugins, forgets positions, and nearly
// doubles the size of the program. A test compares the outcome with its builds.
package kustomize

import (
	"path"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// maxIncludes limits how many files and folders one build takes in, counting
// each as often as it is included.
const maxIncludes = 20_000

// A Target is something to build.
type Target struct {
	// Path is a folder or a single file. A folder without a kustomization file
	// yields all the manifests beneath it, as it does in Flux.
	Path string
	// Extra holds the fields of a kustomization that are added to the folder's own,
	// and may hold Flux's ignoreMissingComponents.
	Extra *manifest.Value
	// AsWritten says that a single file does not pass through kustomize.
	AsWritten bool
}

// A Result is the outcome of a build.
type Result struct {
	Objects  []*Object
	Problems []problem.Problem
	Inputs   manifest.Inputs
}

// Build builds the target. It reads nothing outside the checkout.
func (t Target) Build(checkout *manifest.Checkout, snapshot *workspace.Snapshot) *Result {
	b := &builder{checkout: checkout.In(snapshot), Result: &Result{}}
	b.Inputs = b.checkout.Inputs
	if checkout.Has(t.Path) {
		b.asWritten = t.AsWritten
		b.Objects = b.objectsIn(t.Path, text.Place{})
		return b.Result
	}
	k := b.load(t.Path)
	if k == nil {
		k = &kustomization{dir: t.Path}
		b.Objects = b.scan(t.Path)
	}
	k.Value = k.Overlay(t.Extra, true)
	b.Objects = b.apply(k, b.Objects)
	b.finishNames()
	return b.Result
}

// Memo returns a Build that runs again only for a snapshot in which one of its files has changed.
func (t Target) Memo(checkout *manifest.Checkout) func(*workspace.Snapshot) *Result {
	compute := func(snapshot *workspace.Snapshot) *Result { return t.Build(checkout, snapshot) }
	first := compute(checkout.Snapshot)
	return manifest.Memo(first, first.Inputs.ChangedIn, compute)
}

type builder struct {
	*Result
	checkout  manifest.View
	asWritten bool

	// open holds the folders whose build is under way.
	open       []string
	includes   int
	references []nameReference
	// partial says that some objects are missing, so a patch may well find no target.
	partial bool
}

// A kustomization is the content of a kustomization file.
type kustomization struct {
	*manifest.Value
	dir, file string
}

func (b *builder) report(p *problem.Problem) {
	if p != nil {
		b.Problems = append(b.Problems, *p)
	}
}

// load returns the kustomization of a folder, or nil if it has none.
func (b *builder) load(dir string) *kustomization {
	for _, name := range fileNames {
		k := &kustomization{dir: dir, file: path.Join(dir, name)}
		if _, err := b.checkout.Snapshot.Read(k.file); err != nil {
			continue
		}
		var broken *problem.Problem
		k.Value, broken = manifest.First(b.checkout.Parse(k.file, text.Place{}))
		b.report(broken)
		b.partial = b.partial || broken != nil
		if !k.Is("kustomize.toolkit.fluxcd.io", "Kustomization") {
			mistakes, _ := form.Check(k.Value)
			b.Problems = append(b.Problems, mistakes...)
		}
		return k
	}
	return nil
}

// apply adds a kustomization's resources to objects, and then changes them all
// in kustomize's order.
func (b *builder) apply(k *kustomization, objects []*Object) []*Object {
	b.open = append(b.open, k.dir)
	defer func() { b.open = b.open[:len(b.open)-1] }()

	for _, entry := range slices.Concat(k.Get("resources").Items(), k.Get("bases").Items()) {
		objects = append(objects, b.include(k.dir, entry, nil)...)
	}
	b.configure(k)
	objects = b.generate(k, objects)
	for _, entry := range k.Get("components").Items() {
		if dir, _ := b.checkout.Resolve(k.dir, entry.String()); k.Get("ignoreMissingComponents").IsTrue() &&
			len(manifest.Beneath(b.checkout.Files, dir)) == 0 {
			continue
		}
		if isRemote(entry.String()) {
			doubt(objects, entry, "a remote component, which helmvet does not download")
		}
		objects = b.include(k.dir, entry, objects)
	}
	objects = b.transform(k, objects)
	for _, object := range objects {
		object.uses(k.file)
	}
	return objects
}

// include takes in a file, or applies the kustomization of a folder to objects.
func (b *builder) include(dir string, entry *manifest.Value, objects []*Object) []*Object {
	name, failure := b.resolve(dir, entry.Text())
	switch b.includes++; {
	case b.includes == maxIncludes+1:
		failure = problem.OverLimit(entry.Place(), "the rest of this build was not read: it includes more than %d files and folders", maxIncludes)
	case b.includes > maxIncludes:
		return objects
	case slices.Contains(b.open, name):
		failure = problem.Invalid(entry.Place(), "kustomize refuses this: %s ends up including itself", name)
	}
	if failure != nil {
		b.partial = true
		b.report(failure)
		return objects
	}
	if k := b.load(name); k != nil {
		return b.apply(k, objects)
	}
	return append(objects, b.objectsIn(name, entry.Place())...)
}

// scan takes in the manifests beneath dir. A folder with a kustomization
// decides for itself what it holds.
func (b *builder) scan(dir string) []*Object {
	var objects []*Object
	var built []string
	for _, file := range manifest.Beneath(b.checkout.Manifests, dir) {
		var outermost string
		for parent := path.Dir(file); parent != dir && parent != path.Dir(parent); parent = path.Dir(parent) {
			if slices.ContainsFunc(fileNames, func(name string) bool { return b.checkout.Has(path.Join(parent, name)) }) {
				outermost = parent
			}
		}
		switch {
		case outermost == "" && path.Ext(file) != ".json":
			objects = append(objects, b.objectsIn(file, text.Place{})...)
		case outermost != "" && !slices.Contains(built, outermost):
			built = append(built, outermost)
			if k := b.load(outermost); k != nil {
				objects = append(objects, b.apply(k, nil)...)
			}
		}
	}
	return objects
}
