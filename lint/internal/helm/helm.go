// Package helm is the only importer of Helm. It has the code of Helm 3 or Helm 4
// load charts, parse --set, merge values and run templates, and it alone reads the
// wording of Helm's errors.
package helm

import (
	"fmt"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/helmpath"
	"k8s.io/apimachinery/pkg/util/version"
)

// What release builds of the two embedded Helms report. The library of Helm 3
// alone would claim Kubernetes 1.20.
const (
	Version     = "3.22.1"
	Version4    = "4.3.1"
	KubeVersion = "1.37.0"
)

// ParseKubeVersion reads a version as --kube-version does, and returns it as
// templates see it.
func ParseKubeVersion(version string) (string, error) {
	parsed, err := chartutil.ParseKubeVersion(version)
	if err != nil {
		return "", fmt.Errorf("%q is not a Kubernetes version such as 1.33", version)
	}
	return parsed.Version, nil
}

// MinorOf returns the 34 of a Kubernetes version such as v1.34.3.
func MinorOf(kubeVersion string) uint {
	parsed, err := version.ParseGeneric(kubeVersion)
	if err != nil {
		return 0
	}
	return parsed.Minor()
}

// InRange reports whether a version meets a constraint of a Chart.yaml.
func InRange(constraint, version string) bool {
	return chartutil.IsCompatibleRange(constraint, version)
}

// IsReleaseName reports whether Helm takes a name for a release.
func IsReleaseName(name string) bool { return chartutil.ValidateReleaseName(name) == nil }

// ConfigPath returns the default place of one of Helm's settings files.
func ConfigPath(name string) string { return helmpath.ConfigPath(name) }

// CachePath returns the default place of one of Helm's caches.
func CachePath(name string) string { return helmpath.CachePath(name) }
