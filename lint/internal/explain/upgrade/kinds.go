package upgrade

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/output/object"
)

func runsPods(o *object.Object) bool {
	return slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, o.Kind) && o.Group == ""
}

func isClaim(o *object.Object) bool { return o.Kind == "PersistentVolumeClaim" }

func isHeadless(o *object.Object) bool {
	return o.Kind == "Service" && o.Get("spec", "clusterIP") == "None"
}

func isCRD(o *object.Object) bool { return o.Kind == "CustomResourceDefinition" }

func hasClaims(o *object.Object) bool { return isClaim(o) || len(claimTemplates(o)) > 0 }

// holdsData reports whether deleting an object may delete data.
func holdsData(o *object.Object) bool {
	return hasClaims(o) || isCRD(o) || o.Kind == "Namespace" && o.Group == ""
}

func expires(o *object.Object) bool {
	return o.Kind == "Job" && o.Get("spec", "ttlSecondsAfterFinished") != nil
}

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
