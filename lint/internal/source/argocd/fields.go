package argocd

import (
	"regexp"

	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// form is that of an Application in Argo CD 3.4, as far as it bears on Helm. Values have checks of their own.
var form = &manifest.Form{Reader: "an Application", Example: manifest.Example(`{
  apiVersion, kind, metadata, operation, status, spec: {
    destination: {name, namespace, server},
    source: &source {
      repoURL: "", targetRevision: "", path: "", chart: "", ref: "", name, directory, kustomize, plugin,
      helm: {
        values, valuesObject, valueFiles: [""], ignoreMissingValueFiles: true,
        parameters: [{name: "", value, forceString: true}], fileParameters: [{name: "", path: ""}],
        releaseName: "", namespace: "", kubeVersion: "", apiVersions: [""], version, passCredentials: true,
        skipCrds: true, skipSchemaValidation: true, skipTests: true}},
    sources: [*source], sourceHydrator, syncPolicy, project, ignoreDifferences, info, revisionHistoryLimit}}`)}

var helmByVersion = map[string]string{"<3.5": "3.19.4", ">=3.5": "4.2.1"}

// installers are Argo CD's own manifests, its image, a copy of its chart,
// and a version of that chart which is known to have Helm 3.
var installers = []*manifest.Installer{
	{Pattern: regexp.MustCompile(`argoproj/argo-?cd(?:[/:]|\S*\?ref=)v(\d+\.\d+)`), Helm: helmByVersion},
	{Pattern: regexp.MustCompile(`appVersion: ["']?v?(\d+\.\d+)(?:.*\n)+name: argo-cd\s`), Helm: helmByVersion},
	{
		Pattern: regexp.MustCompile(`: argo-cd\s+(?:repo\w*: \S+\s+)?(?:version|targetRevision): ["']?(\d+\.\d+)\.\d`),
		Helm:    map[string]string{">=3 <=10.1": helmByVersion["<3.5"]},
	},
}
