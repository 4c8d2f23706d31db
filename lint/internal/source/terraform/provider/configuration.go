package provider

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// A Configuration is an evaluated provider block, of helm or of kubernetes.
type Configuration struct {
	Block     *config.Block
	Arguments *eval.Value
	Versions  Versions
	Run       *eval.Run
	// Deploys says that a helm_release uses the configuration, and Offline
	// that it serves only templates which need no cluster.
	Deploys, Offline bool
}

// single returns the object of a block that can be given once.
func single(v *eval.Value) *eval.Value {
	if items := v.Items(); v.IsList() && len(items) > 0 {
		return items[0]
	}
	return v
}

func (c Configuration) isHelm() bool { return c.Block.Label(0) == "helm" }

// cluster returns the settings for reaching the cluster.
func (c Configuration) cluster() *eval.Value {
	if c.isHelm() {
		return single(c.Arguments.Get("kubernetes"))
	}
	return c.Arguments
}

// Conceal gives the run the credentials in the configuration as secrets.
func (c Configuration) Conceal() {
	for _, name := range []string{"token", "password", "client_key"} {
		c.Run.Conceal(c.cluster().Get(name))
	}
	for _, registry := range slices.Concat(c.Arguments.Get("registry").Items(), c.Arguments.Get("registries").Items()) {
		c.Run.Conceal(registry.Get("password"))
	}
}

// Check finds the faults of the configuration.
func (c Configuration) Check() []problem.Problem {
	r := &report{Versions: c.Versions.accepting(c.Block.Body)}
	if c.isHelm() {
		r.checkClusterArguments(c.cluster())
		r.checkManifestExperiment(c)
	}
	if !c.Offline && c.cluster().IsKnown() {
		r.checkCredentials(c)
		if c.isHelm() {
			r.checkEnvironment(c)
		}
	}
	return r.problems
}

func (r *report) checkManifestExperiment(c Configuration) {
	experiments := single(c.Arguments.Get("experiments"))
	manifest := experiments.Get("manifest")
	if !c.Deploys || !manifest.IsTrue() || !r.all(manifestFault) || len(c.Block.Nested("experiments")) > 0 {
		return
	}
	r.add(problem.Problem{
		Rule: rule.ProviderManifestBug, At: placeOf(experiments, "manifest"), Related: r.selectedHere(),
		Message: fmt.Sprintf(`with the manifest experiment, %s fails every plan with "duplicate entry" if the cluster defines any kind twice`, r.name),
		Help:    "turn the experiment off, or pin provider 3.0.2",
		Fixes:   manifest.Rewrite(false).Fix("Turn the experiment off", false),
	})
}

var clusterArguments = []string{
	"host", "username", "password", "insecure", "tls_server_name", "client_certificate", "client_key",
	"cluster_ca_certificate",
	"config_paths", "config_path", "config_context", "config_context_auth_info", "config_context_cluster",
	"token", "proxy_url", "exec",
}

// checkClusterArguments finds what 2.x refuses in its kubernetes block, and
// what 3.x drops from the attribute without a word.
func (r *report) checkClusterArguments(cluster *eval.Value) {
	if !cluster.IsMap() || !r.none(defaultKubeconfig) {
		return
	}
	isBlock := cluster.Body() != nil && cluster.Body().IsBlock()
	for _, entry := range cluster.Entries() {
		name := entry.Key.String()
		if slices.Contains(clusterArguments, name) || isBlock && name == "in_cluster" {
			continue
		}
		p := r.strayKey(cluster, entry.Key, "kubernetes", clusterArguments)
		switch name {
		case "in_cluster":
			p.Rule, p.Severity, p.Help = rule.Helm2Leftover, lint.Warning, inClusterHelp
		case "load_config_file":
			p.Help = "delete it; from provider 2.0.0, a kubeconfig is read only if config_path names one"
		}
		r.add(p)
	}
}

// A credential is a token, a username or a password that is not empty.
type credential struct {
	// name is that of the argument, or of the environment variable.
	name string
	// at is nowhere for an environment variable.
	at text.Place
	// certain says that it is written, and known not to be empty.
	certain bool
}

// credential returns the argument of a name or else the variable, or nil.
func (c Configuration) credential(name, variable string) *credential {
	switch v := c.cluster().Get(name); {
	case v.String() != "":
		return &credential{name, placeOf(c.cluster(), name), v.String() != text.StandIn}
	case v.IsNull() && c.Run.Getenv(variable) != "":
		return &credential{name: variable}
	}
	return nil
}

func (r *report) checkCredentials(c Configuration) {
	tokenVariable := "KUBE_TOKEN"
	if r.all(readsBearerToken) {
		tokenVariable = "KUBE_BEARER_TOKEN"
	}
	token, basic := c.credential("token", tokenVariable), c.credential("username", "KUBE_USER")
	password := c.credential("password", "KUBE_PASSWORD")
	if password != nil && !r.none(passwordConflicts) && (basic == nil || !basic.certain && password.certain) {
		basic = password
		basic.certain = basic.certain && r.all(passwordConflicts)
	}
	switch {
	case token != nil && basic != nil:
		r.reportConflict(c, token, basic)
	case token != nil && token.at.File != nil:
		r.checkKubeconfig(c, token)
	case basic != nil && basic.at.File != nil:
		r.checkKubeconfig(c, basic)
	}
}

func (r *report) reportConflict(c Configuration, token, basic *credential) {
	p := problem.Problem{
		Rule: rule.ProviderAuthConflict, At: token.at, Help: "keep one way to authenticate: the token, or the username and password",
		Message: fmt.Sprintf("%s and %s are both set, and the Kubernetes client refuses a token together with basic authentication", token.name, basic.name),
	}
	if !token.certain || !basic.certain {
		p.Severity = lint.Warning
		p.Message = fmt.Sprintf("%s and %s are both given, and the Kubernetes client refuses them unless one is empty at deploy time", token.name, basic.name)
	}
	switch {
	case token.at.File == nil && basic.at.File == nil:
		p.At = c.Block.Header.Place()
	case token.at.File == nil:
		p.At = basic.at
	case basic.at.File != nil:
		p.Related = []problem.Related{{Message: basic.name + " is set here", At: basic.at.Span}}
	}
	r.add(p)
}

// checkKubeconfig finds credentials that an old provider lays over those of
// whatever kubeconfig the deploying machine has.
func (r *report) checkKubeconfig(c Configuration, given *credential) {
	load := c.cluster().Get("load_config_file")
	isOff := load.String() == "false" || !load.IsKnown() ||
		load.IsNull() && c.Run.Getenv("KUBE_LOAD_CONFIG_FILE") == "false"
	if !r.all(defaultKubeconfig) || isOff && !r.none(canSkipKubeconfig) {
		return
	}
	p := problem.Problem{
		Rule: rule.ProviderAuthConflict, Severity: lint.Warning, At: given.at, Related: r.selectedHere(),
		Message: fmt.Sprintf("%s lays %s over the kubeconfig of whoever deploys, and fails if that authenticates in another way", r.name, given.name),
		Help:    "set load_config_file = false",
	}
	if r.none(canSkipKubeconfig) {
		p.Help += ", which works from provider 0.10.3"
	} else if load.IsNull() {
		// The kubeconfig may also be where the host comes from.
		p.Fixes = c.cluster().Body().Add("load_config_file", "false").Fix("Set load_config_file = false", false)
	}
	r.add(p)
}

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
		return slices.ContainsFunc(variables, func(name string) bool { return c.Run.Getenv(name) != "" })
	}
	anyGiven := func(arguments ...string) bool {
		return slices.ContainsFunc(arguments, func(name string) bool { return !c.cluster().Get(name).IsNull() })
	}
	at := r.pin
	if at.File == nil {
		at = c.Block.Header.Place()
	}
	if !anyGiven("proxy_url") {
		r.checkProxy(c.Run.Getenv, at)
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
