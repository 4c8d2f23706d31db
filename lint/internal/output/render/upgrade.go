package render

import (
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// CheckUpdate returns what the release's cluster refuses in the update of an object.
// It takes the generated fields to stay as they are.
func (r *Renderer) CheckUpdate(old, o *object.Object, generated []lint.Path) []kube.Refusal {
	steady := func(o *object.Object) map[string]any {
		manifest, _ := parse(o.Content)
		return object.Fill(manifest, generated, "Z2VuZXJhdGVk") // As base64, the text suits a Secret too.
	}
	var catalog kube.Catalog
	if r.catalog != nil {
		catalog = func(kind kube.Kind) []*kube.CRD { return r.catalog(kind, kube.Defining(kind, r.crds)) }
	}
	return r.options.Cluster.CheckUpdate(steady(old), steady(o), catalog)
}

// AsUpgrade returns the objects of a later revision, or nil if that fails. It runs the
// templates just as they are stored, since a name may hold that number or random text.
func (r *Renderer) AsUpgrade(overrides map[string]any) *object.Set {
	later := *r
	later.options.Upgrades, later.options.IsUpgrade = 1, true
	files, err := later.Files(overrides)
	if err != nil {
		// Some charts refuse an upgrade unless they find their Secret in the cluster.
		later.options.IsUpgrade = r.options.IsUpgrade
		if files, err = later.Files(overrides); err != nil {
			return nil
		}
	}
	return (&Result{Documents: r.read(files), namespace: r.options.Namespace}).Objects()
}
