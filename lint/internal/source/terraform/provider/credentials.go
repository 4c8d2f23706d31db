package provider

import (
	"fmt"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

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
	case v.IsNull() && c.Getenv(variable) != "":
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
	isOff := load.String() == "false" || !load.IsKnown() || load.IsNull() && c.Getenv("KUBE_LOAD_CONFIG_FILE") == "false"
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
		p.Fixes = fix("Set load_config_file = false", false, func(change *config.Change) {
			change.Add(c.cluster().Body(), "load_config_file", "false")
		})
	}
	r.add(p)
}
