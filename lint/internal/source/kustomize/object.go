package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// An Object is one object of a build.
type Object struct {
	*manifest.Value
	// Files are those that had a part in it.
	Files []string
	// Doubt, if set, says why the real build may give something else.
	Doubt *problem.Problem
	// Hashed says that kustomize ends the object's name with a hash of its content.
	Hashed bool

	// earlier are the identities that it had before it was renamed or moved.
	earlier []resid.ResId
	// affixes are the prefixes and suffixes of the kustomizations it came through.
	affixes string
}

func idOf(object *manifest.Value) resid.ResId {
	group, version := resid.ParseGroupVersion(object.Get("apiVersion").String())
	return resid.NewResIdWithNamespace(resid.NewGvk(group, version, object.Kind()), object.Name(), object.Namespace())
}

// ids returns every identity that the object has had, the original one first.
func (o *Object) ids() []resid.ResId { return append(slices.Clip(o.earlier), idOf(o.Value)) }

// firstName returns the name that the object is written with.
func (o *Object) firstName() string {
	if len(o.earlier) == 0 {
		return o.Name()
	}
	return o.earlier[0].Name
}

// WasNamed reports whether the object has had a name at any stage of the build.
func (o *Object) WasNamed(name string) bool {
	return o.Name() == name || slices.ContainsFunc(o.earlier, func(id resid.ResId) bool { return id.Name == name })
}

// identify sets the name or the namespace.
func (o *Object) identify(field string, value *manifest.Value) {
	o.earlier = o.ids()
	o.Value = o.With(value, "metadata", field)
}

func (o *Object) uses(file string) {
	if file != "" && !slices.Contains(o.Files, file) {
		o.Files = append(o.Files, file)
	}
}

// usesFileOf notes the file in which a value is written.
func (o *Object) usesFileOf(value *manifest.Value) {
	if file := value.Place().File; file != nil {
		o.uses(file.Path)
	}
}

// doubt marks objects that something may change which helmvet cannot follow.
func doubt(objects []*Object, cause *manifest.Value, what string) {
	fail(objects, problem.Unchecked(cause.Place(), "releases in this build went unchecked, since they may be changed by %s", what))
}

func fail(objects []*Object, why *problem.Problem) {
	for _, object := range objects {
		if object.Doubt == nil {
			object.Doubt = why
		}
	}
}

// find returns the objects that have ever had the identity of another.
func find(objects []*Object, other *manifest.Value) []*Object {
	id := idOf(other)
	var found []*Object
	for _, object := range objects {
		if object.WasNamed(id.Name) && slices.ContainsFunc(object.ids(), id.Equals) {
			found = append(found, object)
		}
	}
	return found
}

// Object returns the object at an index, or an empty one if an edit has left fewer.
func (r *Result) Object(i int) *Object {
	if i >= len(r.Objects) {
		return &Object{}
	}
	return r.Objects[i]
}

// Given returns documents that no build has changed, as the result of one.
func Given(documents []*manifest.Value, inputs manifest.Inputs) *Result {
	result := &Result{Inputs: inputs}
	for _, document := range flatten(documents) {
		result.Objects = append(result.Objects, &Object{Value: document})
	}
	return result
}

// A nameReference says that a field of some objects holds the name of another.
type nameReference struct {
	from, to string // kinds; from may be empty for any
	field    string // as in spec/valuesFrom/name
}

// configure reads the name references of a kustomization.
func (b *builder) configure(k *kustomization) {
	for _, name := range k.Get("configurations").Items() {
		configuration, failure := manifest.First(b.documents(k.dir, name))
		b.report(failure)
		for _, referent := range configuration.Get("nameReference").Items() {
			for _, spec := range referent.Get("fieldSpecs").Items() {
				field := strings.ReplaceAll(strings.Trim(spec.Get("path").String(), "/"), "[]", "")
				if reference := (nameReference{spec.Kind(), referent.Kind(), field}); !slices.Contains(b.references, reference) {
					b.references = append(b.references, reference)
				}
			}
		}
	}
}

// hashSuffix has the form of the hash in a generated name. The real one makes
// no difference to a chart.
const hashSuffix = "-hashsuffix"

// finishNames adds hashes, and makes references follow the objects that were renamed.
func (b *builder) finishNames() {
	for _, object := range b.Objects {
		if name := object.Get("metadata", "name"); object.Hashed {
			object.identify("name", manifest.String(text.Computed(name.String()+hashSuffix, name.Place())))
		}
	}
	renamed := slices.DeleteFunc(slices.Clone(b.Objects), func(o *Object) bool { return o.firstName() == o.Name() })
	for _, reference := range b.references {
		for _, object := range b.Objects {
			if reference.from == "" || reference.from == object.Kind() {
				reference.follow(object, renamed)
			}
		}
	}
}

func (r nameReference) follow(object *Object, renamed []*Object) {
	field := strings.Split(r.field, "/")
	object.Value = object.Rewrite(func(path lint.Path, name *manifest.Value) *manifest.Value {
		keys := slices.DeleteFunc(slices.Clone(path), func(step lint.Step) bool { return step.IsIndex })
		if !slices.EqualFunc(keys, field, func(step lint.Step, key string) bool { return step.Key == key }) {
			return name
		}
		var best *Object
		for _, referent := range renamed {
			if referent.Kind() == r.to && referent.WasNamed(name.String()) &&
				idOf(referent.Value).IsNsEquals(idOf(object.Value)) &&
				(best == nil || referent.affixes == object.affixes) {
				best = referent
			}
		}
		if best == nil {
			return name
		}
		return manifest.String(text.Computed(best.Name(), name.Place()))
	})
}
