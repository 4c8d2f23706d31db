package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A link is a kind of reference. Its paths are patterns for [node.all].
type link struct {
	// from matches the kinds that have it. The template of any workload counts as a Pod.
	from string
	// at leads to the map that holds the reference. That may give another kind or namespace, or say optional: true.
	at string
	// kind is that of the target. From the map, name leads to its name, and part to its keys or ports.
	kind, name, part string
}

var links = []link{
	{"Pod", "spec", "ServiceAccount", "serviceAccountName", ""},
	{"Pod", "spec", "PriorityClass", "priorityClassName", ""},
	{"Pod", "spec.imagePullSecrets", "Secret", "name", ""},
	{"Pod", "spec.initContainers|containers.env.valueFrom.secretKeyRef", "Secret", "name", "key"},
	{"Pod", "spec.initContainers|containers.env.valueFrom.configMapKeyRef", "ConfigMap", "name", "key"},
	{"Pod", "spec.initContainers|containers.envFrom.secretRef", "Secret", "name", ""},
	{"Pod", "spec.initContainers|containers.envFrom.configMapRef", "ConfigMap", "name", ""},
	{"Pod", "spec.volumes.persistentVolumeClaim", "PersistentVolumeClaim", "claimName", ""},
	{"Pod", "spec.volumes.secret", "Secret", "secretName", "items.key"},
	{"Pod", "spec.volumes.configMap", "ConfigMap", "name", "items.key"},
	{"Pod", "spec.volumes.projected.sources.secret", "Secret", "name", "items.key"},
	{"Pod", "spec.volumes.projected.sources.configMap", "ConfigMap", "name", "items.key"},
	{"PersistentVolumeClaim", "spec", "StorageClass", "storageClassName", ""},
	{"StatefulSet", "spec.volumeClaimTemplates.spec", "StorageClass", "storageClassName", ""},
	{"Ingress", "spec", "IngressClass", "ingressClassName", ""},
	{"Ingress", "spec.defaultBackend.service", "Service", "name", "port.number|name"},
	{"Ingress", "spec.rules.http.paths.backend.service", "Service", "name", "port.number|name"},
	{"Ingress|Gateway", "metadata.annotations", "ClusterIssuer", "cert-manager.io/cluster-issuer", ""},
	{"Ingress|Gateway", "metadata.annotations", "Issuer", "cert-manager.io/issuer", ""},
	{"Certificate", "spec.issuerRef", "Issuer", "name", ""},
	{"ExternalSecret", "spec.secretStoreRef", "SecretStore", "name", ""},
	{"HTTPRoute|GRPCRoute|TCPRoute|TLSRoute", "spec.rules.backendRefs", "Service", "name", "port"},
	{"HTTPRoute|GRPCRoute|TCPRoute|TLSRoute", "spec.parentRefs", "Gateway", "name", "sectionName"},
}

// A reference names another object, and maybe some of its keys or ports.
type reference struct {
	// namespace is empty for that of the object which has the reference.
	kind, namespace string
	name            node
	parts           []node
}

func referencesIn(top node, kind string) (found []reference) {
	annotations := top.get("metadata", "annotations").keys()
	for _, l := range links {
		if !slices.Contains(strings.Split(l.from, "|"), kind) {
			continue
		}
		for _, holder := range top.all(l.at) {
			r := reference{cmp.Or(holder.get("kind").text(), l.kind), holder.get("namespace").text(), holder.get(l.name), nil}
			if l.part != "" {
				r.parts = holder.all(l.part)
			}
			// A controller may take the name for that of an annotation, as AWS's does with actions.redirect.
			isAction := func(key string) bool { return r.kind == "Service" && strings.HasSuffix(key, "."+r.name.text()) }
			if r.name.text() != "" && holder.get("optional").value != true && !slices.ContainsFunc(annotations, isAction) {
				found = append(found, r)
			}
		}
	}
	return found
}

func (r reference) target(from Member) object.ID {
	return idOf(r.kind, cmp.Or(r.namespace, from.Namespace), r.name.text())
}

// partNames says what the parts of a kind are, unless they are keys.
var partNames = map[string]string{"Service": "port", "Gateway": "listener"}

func (v *View) referenceDefects(from Member, r reference) (defects []Defect) {
	target := r.target(from)
	providers := v.byID[target]
	if providers == nil {
		return []Defect{v.unknownTarget(from, r)}
	}
	var parts []string
	for _, m := range providers {
		if parts = append(parts, m.parts...); len(m.parts) == 0 {
			return nil // A Secret with no keys is filled in once the release runs.
		}
	}
	what := cmp.Or(partNames[r.kind], "key")
	for _, part := range r.parts {
		if name := part.word(); name != "" && !slices.Contains(parts, name) {
			d := part.defect(lint.Dangling, "%s uses the %s %s of %s, which has no such %[2]s", from, what, name, providers[0].describe())
			whole, _ := part.path.In(from.Manifest())
			d.Clues, d.Key = []string{node{value: whole}.word()}, spelling.Closest(name, parts)
			defects = append(defects, d.among(parts, providers))
		}
	}
	return defects
}

// unknownTarget returns the defect of a reference to an object that may now have another name, or that is a slip away.
func (v *View) unknownTarget(from Member, r reference) Defect {
	target := r.target(from)
	d := Defect{
		Code: lint.Dangling, Field: r.name.path, Value: target.Name, InDoubt: true,
		Cause: fmt.Sprintf("%s still uses %s, which the release no longer has", from, target),
	}
	var known []string
	for _, other := range v.all {
		id := other.Provides()
		if id.Kind != target.Kind || id.Namespace != target.Namespace {
			continue
		}
		if known = append(known, id.Name); isOwn(other) && len(v.UsersOf(id)) == 0 {
			d.Near, d.Clues = append(d.Near, other), append(d.Clues, id.Name)
		}
	}
	// A name counts as an object's too if it has more references than this one, or alone holds its user's name.
	for _, other := range from.references {
		isOwnName := strings.Contains(other.name.text(), from.Name) && !strings.Contains(target.Name, from.Name)
		if other.kind == r.kind && (isOwnName || len(v.UsersOf(other.target(from))) > len(v.UsersOf(target))) {
			known = append(known, other.name.text())
		}
	}
	if meant := spelling.Slip(d.Value, known); meant != "" {
		d.InDoubt, d.Clues, d.Choices = false, []string{d.Value, meant}, []string{meant}
		d.Near = v.byID[idOf(r.kind, target.Namespace, meant)]
		d.Cause = fmt.Sprintf("%s uses %s, which is one letter away from %s", from, target, meant)
	}
	return d
}
