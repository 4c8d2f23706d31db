package upgrade

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/object"
)

func isHook(o *object.Object) bool {
	return len(o.Annotation("helm.sh/hook"))+len(o.Annotation("argocd.argoproj.io/hook")) > 0
}

func runsPods(o *object.Object) bool {
	return slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, o.Kind) && o.Group == ""
}

func isClaim(o *object.Object) bool { return o.Kind == "PersistentVolumeClaim" }

func isConfiguration(o *object.Object) bool { return o.Kind == "ConfigMap" || o.Kind == "Secret" }

// claimTemplates returns the names of those of a StatefulSet.
func claimTemplates(o *object.Object) (names []string) {
	if o.Kind != "StatefulSet" {
		return nil
	}
	templates, _ := o.Get("spec", "volumeClaimTemplates").([]any)
	for _, template := range templates {
		names = append(names, object.NameOf(template))
	}
	return names
}
