package evaluate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/chart"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/render"
)

// optionsOf makes the checks that Helm makes before it renders.
func optionsOf(spec *release.Spec, loaded *chart.Chart) (render.Options, *problem.Problem) {
	refuse := func(name rule.Name, at text.Place, message, help string) (render.Options, *problem.Problem) {
		return render.Options{}, &problem.Problem{Rule: name, At: at, Message: message, Help: help}
	}
	// The shortest stand-in cannot be what makes a name too long.
	known := strings.NewReplacer(text.StandIn, "x").Replace
	options := render.Options{SkipSchema: spec.SkipSchema, Release: helm.Release{
		Name: cmp.Or(known(spec.Name), "release-name"), Namespace: cmp.Or(known(spec.Namespace), "default"),
		APIVersions: spec.APIVersions, IsUpgrade: spec.IsUpgrade,
	}, SkipTests: spec.SkipTests, SkipHooks: spec.SkipHooks, RefusesRepeats: spec.RefusesRepeats}
	if loaded.IsLibrary() {
		return refuse(rule.InvalidRelease, spec.ChartPlace(), loaded.Name()+" is a library chart, which Helm does not install", "check a chart that uses it")
	}
	if !helm.IsReleaseName(options.Name) {
		return refuse(rule.InvalidRelease, spec.At, fmt.Sprintf("Helm refuses the release name %q", spec.Title()),
			"a name has up to 53 lower-case letters, digits, - and ., with a letter or digit at each end")
	}
	var err error
	if options.Helm, err = semver.NewVersion(cmp.Or(spec.HelmVersion, helm.Version)); err != nil {
		return refuse(rule.InvalidRelease, spec.At, fmt.Sprintf("%q is not a Helm version", spec.HelmVersion), "")
	}

	version := spec.KubeVersion
	isUnknown := version == "" || strings.Contains(version, text.StandIn)
	if isUnknown {
		version = newestKubeVersion(loaded.KubeVersion())
	}
	options.KubeVersion = version // Helm 4 shows templates a vendor's suffix.
	if version, err = helm.ParseKubeVersion(version); err != nil {
		return refuse(rule.KubeVersion, spec.At, err.Error(), "")
	}
	if wanted := loaded.KubeVersion(); wanted != "" && !helm.InRange(wanted, version) {
		return refuse(rule.KubeVersion, spec.ChartPlace(),
			fmt.Sprintf("the chart needs Kubernetes %s, and it is being checked for %s", wanted, version),
			"give your cluster's version with --kube-version, or as kubeVersion in .helmvet.yaml")
	}
	options.Cluster = kube.Cluster{
		Minor: helm.MinorOf(version), Assumed: isUnknown || spec.AssumesKubeVersion, ServerSide: spec.AppliesServerSide(),
	}
	switch {
	case !seesCluster(spec):
	case spec.Deployer.Tool == release.ArgoCD: // It hands the cluster's APIs to helm template.
		options.APIVersions = slices.Concat(options.Cluster.APIVersions(), spec.APIVersions)
	default:
		options.Served = options.Cluster.APIVersions()
	}
	return options, nil
}

// seesCluster reports whether the templates of a release are told the APIs of a cluster.
func seesCluster(spec *release.Spec) bool {
	return !spec.NoCluster && !spec.IsDefaults && (spec.Deployer.Tool != release.OtherTool || spec.Validates)
}

// newestKubeVersion stands in for a cluster that nobody named: the newest
// release that the chart accepts.
func newestKubeVersion(accepted string) string {
	for minor := helm.MinorOf(helm.KubeVersion); minor > 0 && accepted != ""; minor-- {
		for _, version := range []string{fmt.Sprintf("1.%d.0", minor), fmt.Sprintf("1.%d.99", minor)} {
			if helm.InRange(accepted, version) {
				return version
			}
		}
	}
	return helm.KubeVersion
}

// outdated reports a chart that was rendered for a Kubernetes which is no longer supported, since it accepts no other.
func outdated(e *Evaluation) []problem.Problem {
	oldestSupported := helm.MinorOf(helm.KubeVersion) - 3
	isNamed := e.Spec.KubeVersion != "" && !strings.Contains(e.Spec.KubeVersion, text.StandIn)
	if isNamed || e.Spec.IsDefaults || e.options.Cluster.Minor >= oldestSupported {
		return nil
	}
	return []problem.Problem{{
		Rule: rule.KubeVersion, Severity: lint.Warning, At: e.Spec.ChartPlace(), Cause: e.Chart.Path,
		Message: fmt.Sprintf("the chart's kubeVersion is %s, so Helm refuses it for Kubernetes 1.%d and later; it was checked for 1.%d", e.Chart.KubeVersion(), oldestSupported, e.options.Cluster.Minor),
		Help:    "take a newer chart, or give your cluster's version with --kube-version, or as kubeVersion in .helmvet.yaml",
	}}
}
