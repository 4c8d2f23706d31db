package argocd

import (
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const (
	secretType  = "argocd.argoproj.io/secret-type"
	localServer = "https://kubernetes.default.svc"
)

// clusters runs a cluster generator on the Secrets in the checkout. If none of them is
// selected, the clusters are registered in some other way, and are unknown. So is a flatList.
func (set *applicationSet) clusters(spec *manifest.Value) (results []parameters) {
	selector, hasLocal := spec.Get("selector"), false
	for _, name := range set.clusterFiles() {
		documents, _ := set.checkout.Parse(name, text.Place{}) // What does not parse may be a template.
		for _, secret := range documents {
			labels, content := secret.Get("metadata", "labels"), secret.Content()
			if secret.Kind() != "Secret" || labels.Get(secretType).String() != "cluster" || !selects(selector, labels) {
				continue
			}
			given := secret.Get("metadata").Without("name", "namespace").Hide(text.IsEncrypted)
			results = append(results, parameters{cluster(content).With(given, "metadata"), []string{name}})
			hasLocal = hasLocal || content["server"].String() == localServer
		}
	}
	switch {
	case len(results) == 0, spec.Get("flatList").IsTrue():
		return unknownParameters(spec.Place())
	case isZero(selector) && !hasLocal:
		// A Secret that is made elsewhere may give it labels.
		local := cluster(map[string]text.Text{"name": text.Plain("in-cluster"), "server": text.Plain(localServer)})
		results = append(results, parameters{values: local.Opened(spec.Place())})
	}
	return results
}

// cluster returns the parameters that come from the content of a cluster's Secret.
func cluster(content map[string]text.Text) *manifest.Value {
	given := orEmpty(nil).With(manifest.Plain(normalize(content["name"].String())), "nameNormalized")
	for _, key := range []string{"name", "server", "project"} {
		given = given.With(manifest.String(content[key]), key)
	}
	return given
}
