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
}

// Plain returns the member for a manifest in a file, which goes to a namespace unless it names its own.
// It reports false for one that has no bearing on any release.
func Plain(manifest map[string]any, file, namespace string) (Member, bool) {
	top := node{value: manifest}
	kind, metadata := top.get("kind").text(), top.get("metadata")
	m := Member{Facts: readEnds(top), Origin: "in " + file, Object: &object.Object{
		ID:       idOf(kind, cmp.Or(metadata.get("namespace").text(), namespace), metadata.get("name").text()),
		Template: file, Manifest: func() map[string]any { return manifest },
	}}
	isTarget := slices.ContainsFunc(links, func(l link) bool { return strings.TrimPrefix(kind, "Cluster") == l.kind })
	refers := m.references != nil || m.selector != nil
	return m, isTarget || refers || m.selectable != nil || m.secret != "" || m.gate != nil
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

// Reaches reports whether the member may have to do with the objects of a namespace.
func (m Member) Reaches(namespace string) bool {
	isThere := func(r reference) bool { return r.namespace == namespace }
	isEverywhere := m.Provides().Namespace == "" && (m.Kind != "Namespace" || m.Name == namespace)
	return isEverywhere || m.Namespace == namespace || m.selects(namespace) || slices.ContainsFunc(m.references, isThere)
}
