package render

import (
	"slices"
	"strings"
)

// deployerGroups holds the API group of each kind that has a chart deployed.
var deployerGroups = map[string]string{
	"Application": "argoproj.io/", "ApplicationSet": "argoproj.io/", "HelmRelease": "helm.toolkit.fluxcd.io/",
}

// Deploys reports whether the document is, or lists, an object that has Argo CD
// or Flux deploy something.
func (d *Document) Deploys() bool { return d.reading.deploys }

// Deploys is the same for a manifest.
func Deploys(value any) bool {
	object, _ := value.(map[string]any)
	kind, _ := object["kind"].(string)
	apiVersion, _ := object["apiVersion"].(string)
	if items, isList := object["items"].([]any); isList && strings.HasSuffix(kind, "List") {
		return slices.ContainsFunc(items, Deploys)
	}
	return deployerGroups[kind] != "" && strings.HasPrefix(apiVersion, deployerGroups[kind])
}

// referencedKinds are those that a HelmRelease takes its chart and its values from.
var referencedKinds = []string{"ConfigMap", "Secret", "HelmChart", "HelmRepository", "OCIRepository", "GitRepository"}

// ForDeployer returns the documents that Argo CD or Flux makes releases of.
func (r *Result) ForDeployer() []*Document {
	hasFlux := slices.ContainsFunc(r.Documents, func(d *Document) bool { return d.Deploys() && d.Kind() == "HelmRelease" })
	return slices.DeleteFunc(slices.Clone(r.Documents), func(d *Document) bool {
		return !d.Deploys() && (!hasFlux || !slices.Contains(referencedKinds, d.Kind()))
	})
}

// PassesOn reports whether one of the documents ForDeployer contains a text.
func (r *Result) PassesOn(s string) bool { return (&Result{Documents: r.ForDeployer()}).Prints(s) }
