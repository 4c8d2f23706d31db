package helmcli

import "slices"

// The flags of helm install, upgrade and template in Helm 3.19 and 4.2,
// hidden and deprecated ones included.
var (
	longNames = map[byte]string{
		'a': "--api-versions", 'f': "--values", 'g': "--generate-name", 'h': "--help", 'i': "--install",
		'l': "--labels", 'n': "--namespace", 'o': "--output", 's': "--show-only", 'v': "--v",
	}

	// valueFlags take the next word as their value.
	valueFlags = []string{
		"--values", "--set", "--set-string", "--set-json", "--set-file", "--set-literal",
		"--namespace", "--kube-version", "--api-versions", "--version", "--repo",
		"--show-only", "--output", "--output-dir", "--labels", "--description", "--name-template",
		"--timeout", "--history-max", "--post-renderer", "--post-renderer-args",
		"--username", "--password", "--ca-file", "--cert-file", "--key-file", "--keyring",
		"--kubeconfig", "--kube-context", "--kube-apiserver", "--kube-token", "--kube-as-user",
		"--kube-as-group", "--kube-ca-file", "--kube-tls-server-name", "--burst-limit", "--qps",
		"--registry-config", "--repository-cache", "--repository-config", "--content-cache",
		"--color", "--colour",
		"--v", "--vmodule", "--log-backtrace-at", "--log-dir", "--log-file", "--log-file-max-size", "--stderrthreshold",
	}

	// switches stand alone, or take a value after "=".
	switches = []string{
		"--atomic", "--cleanup-on-fail", "--create-namespace", "--debug", "--dependency-update", "--devel",
		"--disable-openapi-validation", "--dry-run", "--enable-dns", "--force", "--force-conflicts",
		"--force-replace", "--generate-name", "--help", "--hide-notes", "--hide-secret", "--include-crds",
		"--insecure-skip-tls-verify", "--install", "--is-upgrade", "--kube-insecure-skip-tls-verify",
		"--no-hooks", "--pass-credentials", "--plain-http", "--recreate-pods", "--release-name",
		"--render-subchart-notes", "--replace", "--reset-then-reuse-values", "--reset-values", "--reuse-values",
		"--rollback-on-failure", "--server-side", "--skip-crds", "--skip-schema-validation", "--skip-tests",
		"--take-ownership", "--validate", "--verify", "--wait", "--wait-for-jobs",
		"--add-dir-header", "--alsologtostderr", "--logtostderr", "--one-output", "--skip-headers", "--skip-log-headers",
	}
)

func takesValue(name, verb string) bool {
	return slices.Contains(valueFlags, name) || name == "--server-side" && verb == "upgrade"
}

func isKnownFlag(name string) bool {
	return slices.Contains(valueFlags, name) || slices.Contains(switches, name)
}
