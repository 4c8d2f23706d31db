package argocd

import (
	"slices"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

const (
	secretType  = "argocd.argoproj.io/secret-type"
	localServer = "https://kubernetes.default.svc"
)

// clusters runs a cluster generator on the Secrets in the checkout. If none of them is
// selected, the clusters are registered in some other way, and are unknown.
func (set *applicationSet) clusters(spec *manifest.Value) (results []parameters) {
	selector, hasLocal := spec.Get("selector"), false
	for _, name := range set.clusterFiles() {
		file, err := set.inputs.Read(set.snapshot, name)
		if err != nil {
			continue
		}
		documents, _ := set.checkout.Parse(file) // What does not parse may be a template.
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
	case len(results) == 0:
		return unknownParameters(spec.Place())
	case isZero(selector) && !hasLocal:
		// A Secret that is made elsewhere may give it labels.
		local := cluster(map[string]text.Text{"name": text.Plain("in-cluster"), "server": text.Plain(localServer)})
		results = append(results, parameters{values: unknownParameters(spec.Place())[0].values.Merge(local)})
	}
	if !spec.Get("flatList").IsTrue() {
		return results
	}
	var items []*manifest.Value
	var files []string
	for _, result := range results {
		items, files = append(items, result.values), slices.Concat(files, result.files)
	}
	return []parameters{{orEmpty(nil).With(manifest.List(spec.Place(), items...), "clusters"), files}}
}

// cluster returns the parameters that come from the content of a cluster's Secret.
func cluster(content map[string]text.Text) *manifest.Value {
	given := orEmpty(nil).With(manifest.Plain(normalize(content["name"].String())), "nameNormalized")
	for _, key := range []string{"name", "server", "project"} {
		given = given.With(manifest.String(content[key]), key)
	}
	return given
}
