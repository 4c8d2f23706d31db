package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// An object is a document that a deploy applies.
type object struct {
	render.ID
	document *render.Document
	// manifest has a Secret's data decoded, and one text in each field that varies.
	manifest func() map[string]any
	lines    func() []string
}

// An output holds the objects of one render.
type output map[render.ID]*object

func (s *side) outputOf(documents []*render.Document) output {
	objects, renderer := output{}, s.Analysis.Renderer()
	for _, d := range renderer.Objects(documents) {
		o := s.known[d.Content]
		if o == nil {
			o = &object{ID: renderer.ID(d), document: d}
			o.manifest = sync.OnceValue(func() map[string]any { return s.steady(o.ID, d.Readable()) })
			o.lines = sync.OnceValue(o.findLines)
			s.known[d.Content] = o
		}
		objects[o.ID] = o
	}
	return objects
}

// generated stands for a value that is another in each render. It is base64, so that it suits a Secret too.
const generated = "Z2VuZXJhdGVk"

func (s *side) steady(id render.ID, manifest map[string]any) map[string]any {
	for _, field := range s.varying()[id] {
		if _, isThere := field.In(manifest); isThere && len(field) > 0 {
			manifest = values.With(manifest, field, generated)
		}
	}
	return manifest
}

func (o output) sorted() []*object {
	return slices.SortedFunc(maps.Values(o), func(a, b *object) int { return compareIDs(a.ID, b.ID) })
}

func compareIDs(a, b render.ID) int {
	return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name), strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Group, b.Group))
}

// without returns the objects that another output lacks.
func (o output) without(other output) []*object {
	rest := maps.Clone(o)
	maps.DeleteFunc(rest, func(id render.ID, _ *object) bool { return other[id] != nil })
	return rest.sorted()
}

// get returns the field that some keys lead to.
func (o *object) get(keys ...string) any {
	var path lint.Path
	for _, key := range keys {
		path = path.Key(key)
	}
	value, _ := path.In(o.manifest())
	return value
}

// has reports whether there is a field at an address.
func (o *object) has(at Address) bool {
	var value any = o.manifest()
	for _, step := range at {
		parts, _ := partsOf(value)
		value = parts[step]
	}
	return value != nil
}

// annotation returns the words of an annotation such as "pre-install, pre-upgrade".
func (o *object) annotation(name string) []string {
	if !strings.Contains(o.document.Content, name) {
		return nil // That spares parsing it.
	}
	list, _ := o.get("metadata", "annotations", name).(string)
	return strings.Fields(strings.ReplaceAll(list, ",", " "))
}

func (o *object) isHook() bool {
	return len(o.annotation("helm.sh/hook"))+len(o.annotation("argocd.argoproj.io/hook")) > 0
}

func (o *object) runsPods() bool {
	return slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, o.Kind) && o.Group == ""
}

func (o *object) isClaim() bool { return o.Kind == "PersistentVolumeClaim" }

func (o *object) isConfiguration() bool { return o.Kind == "ConfigMap" || o.Kind == "Secret" }

// claimTemplates returns the names of those of a StatefulSet.
func (o *object) claimTemplates() (names []string) {
	if o.Kind != "StatefulSet" {
		return nil
	}
	templates, _ := o.get("spec", "volumeClaimTemplates").([]any)
	for _, template := range templates {
		names = append(names, nameOf(template))
	}
	return names
}
