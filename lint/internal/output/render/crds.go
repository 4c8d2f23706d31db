package render

import (
	"crypto/sha256"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// A Catalog returns the CRDs that may define a kind for a release, given those
// that the release installs itself.
type Catalog func(kind kube.Kind, own []*kube.CRD) []*kube.CRD

// UseCRDs has the renderer check custom resources from now on. The release's own
// CRDs are those of a render of all its templates.
func (r *Renderer) UseCRDs(catalog Catalog, whole *Result) {
	r.catalog = catalog
	r.adoptCRDs(whole)
}

// WithCRDs returns a result from before UseCRDs, which stays as it is, with its
// custom resources checked.
func (r *Renderer) WithCRDs(earlier *Result) *Result {
	isCustom := func(d *Document) bool { return len(d.reading.Undefined) > 0 }
	if !slices.ContainsFunc(earlier.Documents, isCustom) {
		return earlier
	}
	checked := &Result{
		Files: earlier.Files, UnreachableSchemas: earlier.UnreachableSchemas,
		overrides: earlier.overrides, blank: earlier.blank, namespace: earlier.namespace,
	}
	for _, d := range earlier.Documents {
		checked.Documents = append(checked.Documents, new(*d))
	}
	r.checkCustom(checked.Documents)
	checked.collectFailures()
	return checked
}

// adoptCRDs takes the release's own CRDs from the first render of all templates.
// An experiment that runs one template, or that takes away crds.enabled, has to
// be judged by the same ones.
func (r *Renderer) adoptCRDs(whole *Result) {
	if !r.knowsCRDs && whole.Files != nil {
		r.crds, r.knowsCRDs = r.CRDs(whole), true
	}
}

// CRDs returns those that a render of all templates installs, from crds/ too.
func (r *Renderer) CRDs(whole *Result) (crds []*kube.CRD) {
	if instance, err := r.Chart.Instance(whole.overrides); err == nil {
		crds = r.Chart.CRDs(instance)
	}
	return append(crds, whole.CRDs()...)
}

// CRDs returns those that the templates print.
func (r *Result) CRDs() (crds []*kube.CRD) {
	for _, d := range r.Documents {
		crds = append(crds, d.reading.crds...)
	}
	return crds
}

// checkCustom reads the documents with custom resources again, with their CRDs.
func (r *Renderer) checkCustom(documents []*Document) {
	if r.catalog == nil || !r.knowsCRDs {
		return
	}
	custom := slices.DeleteFunc(slices.Clone(documents), func(d *Document) bool { return len(d.reading.Undefined) == 0 })
	inParallel(custom, func(d *Document) {
		found, sum := map[kube.Kind][]*kube.CRD{}, sha256.New()
		isDefined := false
		for _, kind := range d.reading.Undefined {
			found[kind] = r.catalog(kind, kube.Defining(kind, r.crds))
			for _, crd := range found[kind] {
				digest := crd.Digest()
				sum.Write(digest[:])
				isDefined = true
			}
		}
		if isDefined {
			key := readingKey{
				content: sha256.Sum256([]byte(d.Content)), crds: [sha256.Size]byte(sum.Sum(nil)), cluster: r.options.Cluster,
			}
			d.reading, _ = r.readings.byKey.Get(key, func() (*reading, error) {
				return d.reading.judgedBy(func(kind kube.Kind) []*kube.CRD { return found[kind] }, d.Content, r.options.Cluster),
					nil
			})
		}
	})
}

// Undefined returns the kinds of custom resources for which there was no CRD.
func (r *Result) Undefined() (kinds []kube.Kind) {
	for _, d := range r.Documents {
		kinds = append(kinds, d.reading.Undefined...)
	}
	return kinds
}
