package flux

import (
	"regexp"

	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// form is that of a HelmRelease up to Flux 2.9, as far as it bears on Helm.
var form = &manifest.Form{Reader: "a HelmRelease", Example: manifest.Example(`{
  apiVersion, kind, metadata, status, sops, spec: {
    values: {}, valuesFrom: [{kind, name, valuesKey, targetPath, optional: true, literal: true}],
    chart: {metadata, spec: {
      chart: "", version: "", sourceRef, valuesFiles: [""], valuesFile, ignoreMissingValuesFiles: true,
      reconcileStrategy, interval, verify}},
    chartRef: {apiVersion, kind, name, namespace}, postRenderers: [{kustomize}],
    releaseName, targetNamespace, storageNamespace, install, upgrade, rollback, uninstall, test, suspend,
    commonMetadata, dependsOn, driftDetection, healthCheckExprs, interval, kubeConfig, maxHistory,
    persistentClient, postRenderStrategy, serviceAccountName, timeout, waitStrategy}}`)}

// kustomizationForm is that of a Kustomization, whose patches and variables change releases.
var kustomizationForm = &manifest.Form{Reader: "a Kustomization", Example: manifest.Example(`{
  apiVersion, kind, metadata, status, sops, spec: {
    postBuild: {substitute: {}, substituteFrom: [{kind, name, optional}], substituteStrategy}, patches: [],
    components: [], buildMetadata, commonMetadata, decryption, deletionPolicy, dependsOn, force, healthCheckExprs,
    healthChecks, ignore, ignoreMissingComponents, images, interval, kubeConfig, namePrefix, nameSuffix, path, prune,
    patchesJson6902, patchesStrategicMerge, retryInterval, serviceAccountName, sourceRef, suspend, targetNamespace,
    timeout, validation, wait}}`)}

// The Helm of Flux up to 2.7, of 2.8, and from 2.9 on.
const helmOf27, helmOf28, helmOf29 = "3.19.2", "4.1.1", "4.2.4"

var helmByVersion = map[string]string{"<2.8": helmOf27, "~2.8": helmOf28, ">=2.9": helmOf29}

// installers are the output of flux bootstrap, Flux's own manifests, a FluxInstance, and the controller's image.
var installers = []*manifest.Installer{
	{Pattern: regexp.MustCompile(`# Flux Version: v(\d+\.\d+)`), Helm: helmByVersion},
	{Pattern: regexp.MustCompile(`fluxcd/flux(?:2/\S*[/=]|-manifests\s+ref:\s+tag: )v(\d+\.\d+)`), Helm: helmByVersion},
	{
		Pattern: regexp.MustCompile(`distribution:\s+(?:(?:#|registry:|artifact:).*\s+)*version: ["']?v?(2\.\d+)`),
		Helm:    helmByVersion,
	},
	{
		Pattern: regexp.MustCompile(`fluxcd/helm-controller:v(\d+\.\d+)`),
		Helm:    map[string]string{"<1.5": helmOf27, "~1.5": helmOf28, ">=1.6": helmOf29},
	},
}
