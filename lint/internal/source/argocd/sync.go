package argocd

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// finalizer has Argo CD delete the objects of an Application along with it.
const finalizer = "resources-finalizer.argocd.argoproj.io"

// clusterOf returns the [release.Spec.Cluster] of an Application. Each folder of Applications may have
// an Argo CD of its own, so the cluster that it runs in goes by that folder.
func clusterOf(application *manifest.Value) string {
	destination := application.Get("spec", "destination")
	if name := destinationOf(application); name != "" {
		return "Argo CD " + name
	}
	address := destination.Get("name").String() + destination.Get("server").String()
	if isUnknown(address) || destination.Place().File == nil {
		return ""
	}
	return OwnCluster + path.Dir(destination.Place().File.Path)
}

// OwnCluster starts the name of the cluster that Argo CD itself runs in.
const OwnCluster = "Argo CD's own "

func isUnknown(name string) bool {
	return strings.Contains(name, text.StandIn) || strings.Contains(name, "{{")
}

// destinationOf names the destination of an Application. It is "" for the cluster that Argo CD itself runs in.
func destinationOf(application *manifest.Value) string {
	destination := application.Get("spec", "destination")
	name := destination.Get("name").String()
	if server, err := url.Parse(destination.Get("server").String()); name == "" && err == nil {
		name = server.Hostname()
	}
	if isUnknown(name) || name == "in-cluster" || strings.HasPrefix(name, "kubernetes.default") {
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
