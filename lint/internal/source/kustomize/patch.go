package kustomize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// patch applies an entry of patches, patchesStrategicMerge or patchesJson6902.
func (b *builder) patch(dir string, entry *manifest.Value, objects []*Object) []*Object {
	patches, failure := manifest.Parse(entry.Get("patch").Text())
	if name := entry.Get("path"); name != nil {
		patches, failure = b.documents(dir, name)
	} else if entry.Shape() == lint.String {
		patches, failure = b.fileOrInline(dir, entry)
	}
	if failure != nil {
		fail(b.selected(objects, entry.Get("target")), failure)
	}
	for _, patch := range patches {
		// A list of JSON operations is read as Helm would read it.
		var refusal *problem.Problem
		if patch.Shape() == lint.Map {
			patch, refusal = patch.AsYAML12(), refusedKey(patch)
		}
		var targets []*Object
		if selector := entry.Get("target"); selector != nil {
			targets = b.selected(objects, selector)
		} else if targets = find(objects, patch); len(targets) == 0 && !b.partial && bearsOnValues(patch) {
			b.report(problem.Invalid(cmp.Or(patch.Get("metadata", "name"), patch).Place(),
				"kustomize refuses this patch: no %s in the build has its apiVersion, name and namespace", patch.Kind()))
		}
		if refusal != nil {
			fail(targets, refusal)
		}
		for _, target := range targets {
			if bearsOnValues(target.Value) {
				target.usesFileOf(patch)
				target.applyPatch(patch, entry.Get("options", "allowNameChange").IsTrue())
			}
		}
		objects = slices.DeleteFunc(objects, func(object *Object) bool { return object.Value == nil })
	}
	return objects
}

// bearsOnValues reports whether an object is worth patching.
func bearsOnValues(object *manifest.Value) bool {
	apiVersion := object.Get("apiVersion").String()
	return object.Kind() == "ConfigMap" || object.Kind() == "Secret" ||
		strings.HasPrefix(apiVersion, "helm.cattle.io/") || strings.Contains(apiVersion, "fluxcd.") ||
		strings.HasPrefix(apiVersion, "argoproj.io/") && strings.HasPrefix(object.Kind(), "Application")
}

// selected returns the objects that the target of a patch selects, and all for nil.
func (b *builder) selected(objects []*Object, target *manifest.Value) []*Object {
	field := func(key string) string { return target.Get(key).String() }
	gvk := resid.Gvk{Group: field("group"), Version: field("version"), Kind: field("kind")}
	pattern, patternErr := types.NewSelectorRegex(&types.Selector{
		ResId: resid.NewResIdWithNamespace(gvk, field("name"), field("namespace")),
	})
	byLabel, labelErr := labels.Parse(field("labelSelector"))
	byAnnotation, annotationErr := labels.Parse(field("annotationSelector"))
	if err := cmp.Or(patternErr, labelErr, annotationErr); err != nil {
		b.report(problem.Invalid(target.Place(), "kustomize refuses this target: %v", err))
		return nil
	}
	var found []*Object
	for _, object := range objects {
		if !pattern.MatchName(object.firstName()) && !pattern.MatchName(object.Name()) {
			continue
		}
		ids := object.ids()
		first, last := ids[0], ids[len(ids)-1]
		inNamespace := pattern.MatchNamespace(first.EffectiveNamespace()) ||
			pattern.MatchNamespace(last.EffectiveNamespace())
		if pattern.MatchGvk(last.Gvk) && inNamespace && byLabel.Matches(labelSet(object.Get("metadata", "labels"))) &&
			byAnnotation.Matches(labelSet(object.Get("metadata", "annotations"))) {
			found = append(found, object)
		}
	}
	return found
}

func labelSet(pairs *manifest.Value) labels.Set {
	set := labels.Set{}
	for _, field := range pairs.Fields() {
		set[field.Key.String()] = field.Value.String()
	}
	return set
}

// applyPatch applies a list of JSON operations or a strategic merge. The
// object's Value is nil if the patch deletes it.
func (o *Object) applyPatch(patch *manifest.Value, mayRename bool) {
	before := o.ids()
	if patch.Shape() == lint.Map {
		o.merge(patch, mayRename)
	}
	for _, operation := range patch.Items() {
		written := nest(o.Value, operation.Get("path").Text(), operation.Get("value"))
		if !o.filter(patchjson6902.Filter{Patch: values.JSON([]any{operation.Data()})}, operation, written) {
			break
		}
	}
	if o.Value != nil && !idOf(o.Value).Equals(before[len(before)-1]) {
		o.earlier = before
	}
}

func (o *Object) merge(patch *manifest.Value, mayRename bool) {
	// What identifies the patch stays out of the object.
	identity := []string{"name", "namespace"}
	if mayRename {
		identity = identity[1:]
	}
	patch = patch.Without("apiVersion", "kind").With(patch.Get("metadata").Without(identity...), "metadata")
	o.filter(patchstrategicmerge.Filter{Patch: toNode(patch)}, patch, patch)
}

// nest returns what a JSON operation writes, inside the maps and lists of old that its pointer leads through.
func nest(old *manifest.Value, pointer text.Text, value *manifest.Value) *manifest.Value {
	_, pointer, deeper := pointer.Cut("/")
	if value == nil || !deeper {
		return value
	}
	step, _, _ := pointer.Cut("/")
	if old.Shape() != lint.List {
		if key := strings.NewReplacer("~1", "/", "~0", "~").Replace(step.String()); key != step.String() {
			step = text.Computed(key, step.Place())
		}
		inner := nest(old.Get(step.String()), pointer, value)
		return manifest.Map(step.Place(), manifest.Field{Key: manifest.String(step), Value: inner})
	}
	items := append(slices.Clone(old.Items()), nil)
	index, err := strconv.Atoi(step.String())
	if err != nil || index < 0 || index >= len(items) {
		index = len(items) - 1 // "-" appends.
	}
	return manifest.List(step.Place(), append(items[:index], nest(items[index], pointer, value))...)
}
