package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// tillerArguments are the provider's top-level arguments that went with Tiller.
var tillerArguments = []string{
	"install_tiller", "tiller_image", "service_account", "automount_service_account_token", "override", "namespace",
	"max_history", "home", "init_helm_home", "plugins_disable", "host", "connection_timeout", "enable_tls", "insecure",
	"client_key", "client_certificate", "ca_certificate",
}

func (r *report) checkLeftovers(block *config.Block) {
	switch kind := block.Type + " " + block.Label(0); {
	case kind == "provider helm":
		r.checkTillerArguments(block)
	case kind == "resource helm_chart":
		r.leftover(block.Header, "helm_chart", chartResource, "0.4.0", "use helm_release", nil)
	case kind == "resource helm_repository", kind == "data helm_repository":
		r.leftover(block.Header, "helm_repository", repositoryResource, "2.0.0", "give the URL as the release's repository", nil)
	case kind == "resource helm_release":
		if reuse := block.Attribute("reuse"); reuse != nil {
			r.leftover(reuse.Key, "reuse", tiller, "1.0.0", "use replace", reuse.Key.Replace("replace").Fix("Rename it", true))
		}
		for _, entry := range block.Nested("set_string") {
			r.leftover(entry.Header, "set_string", setString, "2.0.0", `use set with type = "string"`, nil)
		}
	case block.Type == "module":
		r.checkGruntwork(block)
	}
}

func (r *report) checkTillerArguments(provider *config.Block) {
	for _, attribute := range provider.Attributes {
		if !slices.Contains(tillerArguments, attribute.Name) {
			continue
		}
		help, fixes := "Helm 3 has no Tiller; delete it", r.removal(attribute)
		if attribute.Name == "max_history" {
			help, fixes = "set max_history on each helm_release", nil
		}
		r.leftover(attribute.Key, attribute.Name, tiller, "1.0.0", help, fixes)
	}
	for _, cluster := range provider.Nested("kubernetes") {
		if attribute := cluster.Attribute("in_cluster"); attribute != nil {
			r.leftover(attribute.Key, attribute.Name, tiller, "1.0.0", inClusterHelp, r.removal(attribute))
		}
	}
}

const inClusterHelp = "delete it; with no other settings, the provider uses the pod's service account"

// removal deletes an argument, if no version would miss it.
func (r *report) removal(attribute *config.Attribute) []problem.Fix {
	if !r.none(tiller) {
		return nil
	}
	return attribute.Whole().Remove().Fix("Delete it", true)
}

// leftover reports something that only the versions with a trait still have.
func (r *report) leftover(at config.Part, name string, needs trait, goneIn, help string, fixes []problem.Fix) {
	p := problem.Problem{
		Rule: rule.Helm2Leftover, Severity: lint.Warning, At: at.Place(), Help: help, Fixes: fixes,
		Message: fmt.Sprintf("%s is left over from Helm 2, and provider %s removes it", name, goneIn),
	}
	if r.none(needs) {
		p.Severity, p.Related = lint.Error, r.selectedHere()
		p.Message = fmt.Sprintf("%s is left over from Helm 2, and %s refuses it", name, r.name)
	}
	r.add(p)
}

var gruntworkSource = regexp.MustCompile(`(?i)\bgruntwork-io/terraform-kubernetes-helm(?:\.git)?(?:$|[/?])`)

// IsHelm2Module reports whether a module's source is that of one which sets up Tiller.
func IsHelm2Module(source string) bool { return gruntworkSource.MatchString(source) }

func (r *report) checkGruntwork(call *config.Block) {
	source := call.Literal("source")
	if !IsHelm2Module(source) {
		return
	}
	help := "it serves Tiller, which Helm 3 does not have: remove the module, and upgrade the provider to 1.0.0 or later"
	if strings.Contains(source, "/k8s-namespace") || strings.Contains(source, "/k8s-service-account") {
		help = "this module has moved to gruntwork-io/terraform-kubernetes-namespace"
	}
	r.add(problem.Problem{
		Rule: rule.Helm2Leftover, Severity: lint.Warning, At: call.SourcePlace(), Help: help,
		Message: "gruntwork-io/terraform-kubernetes-helm was made for Helm 2, and is deprecated",
	})
}
