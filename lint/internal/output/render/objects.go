package render

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/cluster"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A held is an object in a document, as far as that does not depend on the release.
type held struct {
	id object.ID
	// within and content are empty unless the object is an item of a list.
	within  lint.Path
	content string
	isTest  bool
	facts   *cluster.Facts
}

// heldIn returns the objects in a manifest that lies within a document, whose text has the repeated fields twice.
func heldIn(manifest map[string]any, within lint.Path, repeated []cluster.Repeat) (all []held) {
	if items := kube.Items(manifest); items != nil {
		for i, item := range items {
			all = append(all, heldIn(item, within.Key("items").Index(i), repeated)...)
		}
		return all
	}
	var own []cluster.Repeat
	for _, r := range repeated {
		if len(r.Field) > len(within) && r.Field.Within(within) {
			own = append(own, cluster.Repeat{Field: r.Field[len(within):], Lost: r.Lost})
		}
	}
	hook := textAt(manifest, "metadata", "annotations", "helm.sh/hook")
	h := held{within: within, isTest: hook == "test" || hook == "test-success", facts: cluster.Read(manifest, own)}
	h.id = object.ID{
		Group: kube.CustomGroup(textAt(manifest, "apiVersion")), Kind: textAt(manifest, "kind"),
		Namespace: textAt(manifest, "metadata", "namespace"), Name: textAt(manifest, "metadata", "name"),
	}
	if h.id.Kind == "" {
		return nil
	}
	if len(within) > 0 {
		encoded, _ := json.Marshal(manifest) // It holds only what JSON does.
		h.content = string(encoded)
	}
	return []held{h}
}

func textAt(manifest map[string]any, keys ...string) string {
	for _, key := range keys[:len(keys)-1] {
		manifest, _ = manifest[key].(map[string]any)
	}
	s, _ := manifest[keys[len(keys)-1]].(string)
	return s
}

// Objects returns all that the templates print, with the items of a List in its place. It is nil for a nil result.
func (r *Result) Objects() *object.Set {
	if r == nil {
		return nil
	}
	r.unpacking.Do(r.unpack)
	return r.objects
}

// ObjectsIn returns the objects in a text that no template prints, such as a file in crds/.
func ObjectsIn(content string) []*object.Object {
	documents := split("", content)
	new(Readings).read(documents, kube.Cluster{})
	return (&Result{Documents: documents}).Objects().All()
}

// Members returns what a deploy gives the cluster.
func (r *Result) Members() []cluster.Member {
	r.unpacking.Do(r.unpack)
	return r.members
}

func (r *Result) unpack() {
	var objects []*object.Object
	for _, d := range r.Documents {
		for _, h := range d.reading.objects {
			o := &object.Object{
				ID: h.id, Template: d.Template, Line: d.FirstLine, Within: h.within,
				Content: cmp.Or(h.content, d.Content), IsApplied: !h.isTest && h.id.Name != "",
			}
			o.Manifest = sync.OnceValue(func() map[string]any { return readable(o.Content) })
			if o.Namespace = cmp.Or(o.Namespace, r.namespace); o.Group == "" && kube.IsClusterWide(o.Kind) {
				o.Namespace = ""
			}
			if objects = append(objects, o); !h.isTest {
				r.members = append(r.members, cluster.Member{Object: o, Facts: h.facts})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if helm.IsNotes(name) {
			objects = append(objects, &object.Object{
				ID: object.ID{Kind: object.Notes}, Template: name, Content: r.Files[name],
				Manifest: func() map[string]any { return nil },
			})
		}
	}
	r.objects = object.NewSet(objects)
	r.secretData = sync.OnceValue(func() []string { return secretDataOf(objects) })
}

// readable parses a manifest, and decodes a Secret's data.
func readable(content string) map[string]any {
	manifest, _ := parse(content)
	if data, ok := manifest["data"].(map[string]any); ok && manifest["kind"] == "Secret" {
		for key, value := range data {
			encoded, _ := value.(string)
			if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
				data[key] = string(decoded)
			}
		}
	}
	return manifest
}

// LineOf returns the line of its template's output that a field of one of the objects lies on.
func (r *Result) LineOf(o *object.Object, field lint.Path) int {
	d := r.Documents[slices.IndexFunc(r.Documents, func(d *Document) bool { return d.holds(o) })]
	return d.FirstLine + d.lineOf(slices.Concat(o.Within, field)) - 1
}

func (d *Document) holds(o *object.Object) bool {
	return d.Template == o.Template && d.FirstLine == o.Line
}

// FieldIn returns the field that the API refuses, if that lies in an object of the same result.
func (f *Failure) FieldIn(o *object.Object) (field lint.Path, isIn bool) {
	if f.Stage <= lint.Parsing || !f.Document.holds(o) || !f.Fault.Field.Within(o.Within) {
		return nil, false
	}
	return f.Fault.Field[len(o.Within):], true
}
