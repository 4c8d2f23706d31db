package argocd

import (
	"net/url"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// finalizer has Argo CD delete the objects of an Application along with it.
const finalizer = "resources-finalizer.argocd.argoproj.io"

// clusterOf names the destination of an Application. It is "" for the cluster that Argo CD itself runs in.
func clusterOf(application *manifest.Value) string {
	destination := application.Get("spec", "destination")
	name := destination.Get("name").String()
	if server, err := url.Parse(destination.Get("server").String()); name == "" && err == nil {
		name = server.Hostname()
	}
	isUnknown := strings.Contains(name, text.StandIn) || strings.Contains(name, "{{")
	if isUnknown || name == "in-cluster" || strings.HasPrefix(name, "kubernetes.default") {
		return ""
	}
	return name
}

func deployerOf(application, s *manifest.Value) release.Deployer {
	finalizers := application.Get("metadata", "finalizers").Strings()
	hasFinalizer := slices.ContainsFunc(finalizers, func(name string) bool { return strings.HasPrefix(name, finalizer) })
	prunes := application.Get("spec", "syncPolicy", "automated", "prune").IsTrue()
	deployer := release.Deployer{
		Tool: release.ArgoCD, Label: application.Name(), CRDs: release.ApplyCRDs, TakesOwnership: true,
		Uninstalls:    hasFinalizer && !hasOption(application, "Delete=false"),
		SparesObjects: !prunes || hasOption(application, "Prune=false"),
	}
	if s.Get("helm", "skipCrds").IsTrue() {
		deployer.CRDs = release.SkipCRDs
	}
	return deployer
}

func hasOption(application *manifest.Value, option string) bool {
	return slices.Contains(application.Get("spec", "syncPolicy", "syncOptions").Strings(), option)
}

// finalized gives an Application of the set the finalizer, unless the set preserves its objects.
func (set *applicationSet) finalized(application *manifest.Value) *manifest.Value {
	hasOwn := len(application.Get("metadata", "finalizers").Items()) > 0
	if hasOwn || set.Get("spec", "syncPolicy", "preserveResourcesOnDeletion").IsTrue() {
		return application
	}
	return application.With(manifest.List(text.Place{}, manifest.Plain(finalizer)), "metadata", "finalizers")
}
