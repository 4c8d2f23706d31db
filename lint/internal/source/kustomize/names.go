package kustomize

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A nameReference says that a field of some objects holds the name of another.
type nameReference struct {
	from, to string // kinds; from may be empty for any
	field    lint.Path
}

// configure reads the name references of a kustomization.
func (b *builder) configure(k *kustomization) {
	for _, name := range k.Get("configurations").Items() {
		documents, failure := b.documents(k.dir, name)
		if b.report(failure); len(documents) == 0 {
			continue
		}
		for _, referent := range documents[0].Get("nameReference").Items() {
			for _, spec := range referent.Get("fieldSpecs").Items() {
				reference := nameReference{from: spec.Kind(), to: referent.Kind()}
				for key := range strings.SplitSeq(strings.Trim(spec.Get("path").String(), "/"), "/") {
					reference.field = reference.field.Key(strings.TrimSuffix(key, "[]"))
				}
				if !slices.ContainsFunc(b.references, reference.equals) {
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
	var renamed []*Object
	for _, object := range b.Objects {
		if name := object.Get("metadata", "name"); object.Hashed {
			object.identify("name", manifest.String(text.Computed(name.String()+hashSuffix, name.Place())))
		}
		if len(object.FormerNames()) > 0 {
			renamed = append(renamed, object)
		}
	}
	for _, reference := range b.references {
		for _, object := range b.Objects {
			if reference.from == "" || reference.from == object.Kind() {
				reference.follow(object, renamed)
			}
		}
	}
}

func (r nameReference) equals(other nameReference) bool {
	return r.from == other.from && r.to == other.to && slices.Equal(r.field, other.field)
}

func (r nameReference) follow(object *Object, renamed []*Object) {
	object.Value = object.Rewrite(func(path lint.Path, name *manifest.Value) *manifest.Value {
		keys := slices.DeleteFunc(slices.Clone(path), func(step lint.Step) bool { return step.IsIndex })
		if !slices.Equal(keys, r.field) {
			return name
		}
		var best *Object
		for _, referent := range renamed {
			if referent.Kind() == r.to && referent.wasNamed(name.String()) &&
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
