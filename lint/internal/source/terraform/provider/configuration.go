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
	Getenv    func(string) string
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

// Secrets returns the credentials in the configuration.
func (c Configuration) Secrets() []text.Text {
	var secrets []text.Text
	for _, name := range []string{"token", "password", "client_key"} {
		secrets = append(secrets, c.cluster().Get(name).Texts()...)
	}
	for _, registry := range slices.Concat(c.Arguments.Get("registry").Items(), c.Arguments.Get("registries").Items()) {
		secrets = append(secrets, registry.Get("password").Texts()...)
	}
	return secrets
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
		Fixes:   fix("Turn the experiment off", false, func(change *config.Change) { manifest.Rewrite(change, false) }),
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
