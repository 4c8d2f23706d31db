package provider

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// CheckDefaultConfiguration finds the faults of the helm provider when no
// block configures it. The module may get a configuration from a caller that
// is elsewhere, so only the version's own fault counts.
func CheckDefaultConfiguration(versions Versions, getenv func(string) string) []problem.Problem {
	r := &report{Versions: versions}
	if versions.pin.File != nil {
		r.checkProxy(getenv, versions.pin)
	}
	return r.problems
}

// checkEnvironment finds variables that are set for the provider's sake, and
// that it does not read.
func (r *report) checkEnvironment(c Configuration) {
	anySet := func(variables ...string) bool {
		return slices.ContainsFunc(variables, func(name string) bool { return c.Getenv(name) != "" })
	}
	anyGiven := func(arguments ...string) bool {
		return slices.ContainsFunc(arguments, func(name string) bool { return !c.cluster().Get(name).IsNull() })
	}
	at := r.pin
	if at.File == nil {
		at = c.Block.Header.Place()
	}
	if !anyGiven("proxy_url") {
		r.checkProxy(c.Getenv, at)
	}
	if anySet("KUBE_BEARER_TOKEN") && r.none(readsBearerToken) && !anySet("KUBE_TOKEN") &&
		!anyGiven("token", "exec", "client_key", "username") {
		r.ignores(at, "KUBE_BEARER_TOKEN", "the token is not sent", "set KUBE_TOKEN")
	}
	findsCluster := anyGiven("host", "config_path", "config_paths") ||
		anySet("KUBE_HOST", "KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS", "KUBERNETES_SERVICE_HOST")
	for _, variable := range []string{"KUBECONFIG", "KUBE_CONFIG"} {
		if anySet(variable) && r.none(defaultKubeconfig) && !findsCluster {
			r.ignores(c.Block.Header.Place(), variable, "nothing tells it where the cluster is",
				"set KUBE_CONFIG_PATH, or config_path")
		}
	}
	if anySet("KUBE_CONFIG_PATHS") && r.all(pathsOverrule) && anyGiven("config_path") {
		r.add(problem.Problem{
			Rule: rule.ProviderEnvIgnored, At: placeOf(c.cluster(), "config_path"), Help: "unset KUBE_CONFIG_PATHS, or remove config_path",
			Message: fmt.Sprintf("KUBE_CONFIG_PATHS is set, and %s lets it overrule config_path", r.name),
		})
	}
}

func (r *report) checkProxy(getenv func(string) string, at text.Place) {
	const effect = "requests bypass the proxy"
	switch url, short := getenv("KUBE_PROXY_URL") != "", getenv("KUBE_PROXY") != ""; {
	case url && !r.none(readsProxyURL), short && !r.none(readsProxy):
	case url && r.all(attributes):
		r.ignores(at, "KUBE_PROXY_URL", effect, "upgrade the provider to 3.0.2, or set proxy_url")
	case url:
		r.ignores(at, "KUBE_PROXY_URL", effect, "upgrade the provider to 2.6.0 or later")
	case short:
		r.ignores(at, "KUBE_PROXY", effect, "only 3.0.0 and 3.0.1 read it; set KUBE_PROXY_URL, or proxy_url")
	}
}

func (r *report) ignores(at text.Place, variable, effect, help string) {
	r.add(problem.Problem{
		Rule: rule.ProviderEnvIgnored, At: at, Help: help,
		Message: fmt.Sprintf("%s is set, but %s does not read it, so %s", variable, r.name, effect),
	})
}
