package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A Member is an object with its facts.
type Member struct {
	*object.Object
	*Facts
	// Origin is empty for an object of the release. For another it is a phrase such as "in apps/route.yaml".
	Origin string
	// isIdle says that it has a bearing on releases only if a policy takes it for its parameters.
	isIdle bool
}

// Plain returns the member for a manifest in a file, which goes to a namespace unless it names its own.
// It reports false for one that can have no bearing on any release.
func Plain(manifest map[string]any, file, namespace string) (Member, bool) {
	top := node{value: manifest}
	kind, metadata := top.get("kind").text(), top.get("metadata")
	m := Member{Facts: readEnds(top), Origin: "in " + file, Object: &object.Object{
		ID:       idOf(kind, cmp.Or(metadata.get("namespace").text(), namespace), metadata.get("name").text()),
		Template: file, Manifest: func() map[string]any { return manifest },
	}}
	isTarget := slices.ContainsFunc(links, func(l link) bool { return strings.TrimPrefix(kind, "Cluster") == l.kind })
	refers := m.references != nil || m.selector != nil
	m.isIdle = !isTarget && !refers && m.selectable == nil && m.secret == "" && m.gate == nil
	if m.isIdle && m.Namespace == "default" && metadata.get("namespace").text() == "" {
		m.Namespace = "" // Nothing gives it one, so its kind is taken to have none.
	}
	return m, !m.isIdle || kube.CustomGroup(top.get("apiVersion").text()) != ""
}

func isOwn(m Member) bool { return m.Origin == "" }

func (m Member) String() string { return strings.TrimSpace(m.subject + " " + m.Origin) }

// describe names what the member provides, and where.
func (m Member) describe() string { return strings.TrimSpace(m.Provides().String() + " " + m.Origin) }

// Provides returns what a reference can find because of the member. For an ExternalSecret, that is its Secret.
func (m Member) Provides() object.ID {
	if m.secret != "" {
		return idOf("Secret", m.Namespace, m.secret)
	}
	return idOf(m.Kind, m.Namespace, m.Name)
}

// idOf returns what references know an object by. That has no group, and no namespace for a kind such as ClusterIssuer.
func idOf(kind, namespace, name string) object.ID {
	if kube.IsClusterWide(kind) || strings.HasPrefix(kind, "Cluster") {
		namespace = ""
	}
	return object.ID{Kind: kind, Namespace: namespace, Name: name}
}

// Reaching drops the members that have nothing to do with the objects of some namespaces.
func Reaching(members []Member, namespaces ...string) []Member {
	parameters := map[string]bool{}
	for _, m := range members {
		if name := kube.ParametersOf(m.gate); name != "" {
			parameters[name] = true
		}
	}
	return slices.DeleteFunc(members, func(m Member) bool {
		return !parameters[m.Name] && (m.isIdle || !slices.ContainsFunc(namespaces, m.reaches))
	})
}

func (m Member) reaches(namespace string) bool {
	isThere := func(r reference) bool { return r.namespace == namespace }
	isEverywhere := m.Provides().Namespace == "" && (m.Kind != "Namespace" || m.Name == namespace)
	return isEverywhere || m.Namespace == namespace || m.selects(namespace) || slices.ContainsFunc(m.references, isThere)
}
