package kustomize

import (
	"encoding/json"
	"reflect"
	"strings"

	"sigs.k8s.io/kustomize/api/filters/replacement"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// replace applies a list of replacements.
func (b *builder) replace(dir string, entries *manifest.Value, objects []*Object) {
	for _, entry := range entries.Items() {
		replacements := []*manifest.Value{entry}
		if name := entry.Get("path"); name != nil {
			documents, failure := b.documents(dir, name)
			fail(objects, failure)
			if replacements = documents; len(documents) > 0 && documents[0].Shape() == lint.List {
				replacements = documents[0].Items()
			}
		}
		for _, one := range replacements {
			if err := replaceOne(one, objects); err != nil {
				doubt(objects, one, "a replacement that helmvet cannot work out")
			}
		}
	}
}

func replaceOne(written *manifest.Value, objects []*Object) error {
	spelt, _ := json.Marshal(written.Data()) // All data can be spelt as JSON.
	var one types.Replacement
	if err := json.Unmarshal(spelt, &one); err != nil {
		return err
	}
	nodes := make([]*kyaml.RNode, len(objects))
	for i, object := range objects {
		nodes[i] = toNode(object.withEarlierIDs())
	}
	if _, err := run(replacement.Filter{Replacements: []types.Replacement{one}}, nodes...); err != nil {
		return err
	}
	for i, object := range objects {
		data, err := fromNode(nodes[i])
		if err != nil {
			return err
		}
		if annotated := object.withEarlierIDs(); !reflect.DeepEqual(data, annotated.Data()) {
			object.Value = manifest.Relocate(data, written.Place(), annotated)
			object.usesFileOf(written)
		}
	}
	return nil
}

// withEarlierIDs adds the annotations by which a replacement finds an object
// under a name that it no longer has.
func (o *Object) withEarlierIDs() *manifest.Value {
	annotated := o.Value
	var kinds, names, namespaces []string
	for _, id := range o.earlier {
		kinds, names, namespaces = append(kinds, id.Kind), append(names, id.Name), append(namespaces, id.EffectiveNamespace())
	}
	for key, list := range map[string][]string{"Kinds": kinds, "Names": names, "Namespaces": namespaces} {
		if len(list) > 0 {
			annotated = annotated.With(manifest.Plain(strings.Join(list, ",")), "metadata", "annotations",
				konfig.ConfigAnnoDomain+"/previous"+key)
		}
	}
	return annotated
}
