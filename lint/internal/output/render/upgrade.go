package render

import (
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// An ID names an object in the cluster. Group is empty for a built-in kind, and
// Namespace for that of the release.
type ID struct{ Group, Kind, Namespace, Name string }

func (id ID) String() string { return id.Kind + "/" + id.Name }

// ID returns that of the object in a document.
func (r *Renderer) ID(d *Document) ID {
	id := ID{d.reading.group, d.reading.kind, d.reading.namespace, d.reading.name}
	if id.Namespace == r.options.Namespace {
		id.Namespace = ""
	}
	return id
}

// Objects returns the documents that a deploy applies, with the items of a list in its place.
func (r *Renderer) Objects(documents []*Document) (objects []*Document) {
	for _, d := range documents {
		switch {
		case d.reading.items != nil:
			var items []*Document
			for _, content := range d.reading.items {
				items = append(items, &Document{Template: d.Template, Content: content})
			}
			r.readings.read(items, r.options.Cluster)
			objects = append(objects, r.Objects(items)...)
		case d.Kind() != "" && d.Name() != "" && !d.IsTest():
			objects = append(objects, d)
		}
	}
	return objects
}

// CheckUpdate returns what the release's cluster refuses in the update of an object.
func (r *Renderer) CheckUpdate(old, manifest map[string]any) []kube.Refusal {
	var catalog kube.Catalog
	if r.catalog != nil {
		catalog = func(kind kube.Kind) []*kube.CRD { return r.catalog(kind, kube.Defining(kind, r.crds)) }
	}
	return r.options.Cluster.CheckUpdate(old, manifest, catalog)
}

// AsUpgrade returns the documents of a later revision, with the templates just as
// they are stored. A name may hold that number, or random text.
func (r *Renderer) AsUpgrade(overrides map[string]any) (documents []*Document, err error) {
	later := *r
	later.options.Upgrades, later.options.IsUpgrade = 1, true
	manifests, err := later.Manifests(overrides)
	if err != nil {
		// Some charts refuse an upgrade unless they find their Secret in the cluster.
		later.options.IsUpgrade = r.options.IsUpgrade
		manifests, err = later.Manifests(overrides)
	}
	for _, m := range manifests {
		documents = append(documents, split(m.Template, m.Content)...)
	}
	r.readings.read(documents, r.options.Cluster)
	return documents, err
}
