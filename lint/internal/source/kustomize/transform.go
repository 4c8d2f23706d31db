package kustomize

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// transform runs a kustomization's transformers, in kustomize's order.
func (b *builder) transform(k *kustomization, objects []*Object) []*Object {
	for _, entry := range slices.Concat(k.Get("patchesStrategicMerge").Items(), k.Get("patches").Items()) {
		objects = b.patch(k.dir, entry, objects)
	}
	setNamespace(objects, k.Get("namespace"), false)
	rename(objects, k.Get("namePrefix").Text(), k.Get("nameSuffix").Text())
	// Labels and annotations matter because patches select by them.
	for _, labels := range k.Get("labels").Items() {
		addMetadata(objects, "labels", labels.Get("pairs"))
	}
	addMetadata(objects, "labels", k.Get("commonLabels"))
	addMetadata(objects, "annotations", k.Get("commonAnnotations"))
	for _, entry := range k.Get("patchesJson6902").Items() {
		objects = b.patch(k.dir, entry, objects)
	}
	b.replace(k.dir, k.Get("replacements"), objects)
	for _, entry := range k.Get("transformers").Items() {
		objects = b.runTransformers(k.dir, entry, objects)
	}
	// A string that uses one of the deprecated vars is unknown.
	for _, variable := range k.Get("vars").Items() {
		use := "$(" + variable.Get("name").String() + ")"
		for _, object := range objects {
			object.Value = object.Hide(func(content string) bool { return strings.Contains(content, use) })
		}
	}
	return objects
}

// runTransformers runs the built-in transformers that a file configures.
func (b *builder) runTransformers(dir string, entry *manifest.Value, objects []*Object) []*Object {
	const unsupported = "a transformer that helmvet does not run"
	configs, failure := b.fileOrInline(dir, entry)
	if failure != nil {
		doubt(objects, entry, unsupported)
	}
	for _, config := range configs {
		switch config.Get("apiVersion").String() + "/" + config.Kind() {
		case "builtin/PatchTransformer":
			objects = b.patch(dir, config, objects)
		case "builtin/ReplacementTransformer":
			b.replace(dir, config.Get("replacements"), objects)
		case "builtin/NamespaceTransformer":
			setNamespace(objects, config.Get("metadata", "namespace"), config.Get("unsetOnly").IsTrue())
		case "builtin/LabelTransformer":
			addMetadata(objects, "labels", config.Get("labels"))
		case "builtin/AnnotationsTransformer":
			addMetadata(objects, "annotations", config.Get("annotations"))
		default:
			doubt(objects, entry, unsupported)
		}
	}
	return objects
}

func setNamespace(objects []*Object, namespace *manifest.Value, unsetOnly bool) {
	if namespace.String() == "" {
		return
	}
	for _, object := range objects {
		if !idOf(object.Value).IsClusterScoped() && (!unsetOnly || object.Namespace() == "") {
			object.identify("namespace", namespace)
		}
	}
}

func rename(objects []*Object, prefix, suffix text.Text) {
	if prefix.String()+suffix.String() == "" {
		return
	}
	for _, object := range objects {
		if object.Kind() != "Namespace" {
			name := object.Get("metadata", "name")
			object.identify("name", manifest.String(text.Computed(prefix.String()+name.String()+suffix.String(), name.Place())))
			object.affixes += prefix.String() + "/" + suffix.String() + "/"
		}
	}
}

func addMetadata(objects []*Object, field string, pairs *manifest.Value) {
	if len(pairs.Fields()) == 0 {
		return
	}
	for _, object := range objects {
		object.Value = object.With(object.Get("metadata", field).Merge(pairs), "metadata", field)
	}
}
