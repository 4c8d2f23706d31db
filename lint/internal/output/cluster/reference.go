package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// A link is a kind of reference. Its paths are patterns for [node.all].
type link struct {
	// at leads from a spec to the map that holds the reference. It is passed over if that map says optional: true.
	at string
	// kind is that of the target. From the map, name leads to its name, and part to its keys or ports.
	kind, name, part string
}

var (
	podLinks = []link{
		{"", "ServiceAccount", "serviceAccountName", ""},
		{"initContainers|containers.env.valueFrom.secretKeyRef", "Secret", "name", "key"},
		{"initContainers|containers.env.valueFrom.configMapKeyRef", "ConfigMap", "name", "key"},
		{"initContainers|containers.envFrom.secretRef", "Secret", "name", ""},
		{"initContainers|containers.envFrom.configMapRef", "ConfigMap", "name", ""},
		{"volumes.persistentVolumeClaim", "PersistentVolumeClaim", "claimName", ""},
		{"volumes.secret", "Secret", "secretName", "items.key"},
		{"volumes.configMap", "ConfigMap", "name", "items.key"},
	}
	ingressLinks = []link{
		{"defaultBackend.service", "Service", "name", "port.number|name"},
		{"rules.http.paths.backend.service", "Service", "name", "port.number|name"},
	}
)

// A reference names another object, and maybe some of its keys or ports.
type reference struct {
	kind  string
	name  node
	parts []node
}

func referencesIn(spec node, links []link) (found []reference) {
	for _, l := range links {
		for _, holder := range spec.all(l.at) {
			r := reference{kind: l.kind, name: holder.get(l.name)}
			if l.part != "" {
				r.parts = holder.all(l.part)
			}
			if r.name.text() != "" && holder.get("optional").value != true {
				found = append(found, r)
			}
		}
	}
	return found
}

func (f *Facts) readIngress(top node) {
	annotations := top.get("metadata", "annotations").keys()
	// A controller may take the name for that of an annotation, as AWS's does with actions.redirect.
	f.references = slices.DeleteFunc(referencesIn(top.get("spec"), ingressLinks), func(r reference) bool {
		return slices.ContainsFunc(annotations, func(key string) bool { return strings.HasSuffix(key, "."+r.name.text()) })
	})
}

func (r reference) target(from Member) object.ID {
	return object.ID{Kind: r.kind, Namespace: from.Namespace, Name: r.name.text()}
}

func (v *View) referenceDefects(from Member, r reference) (defects []Defect) {
	target := r.target(from)
	if presence, _ := v.Find(target, ""); presence == Unknown {
		return []Defect{v.unknownTarget(from, r)}
	}
	what := "key"
	if r.kind == "Service" {
		what = "port"
	}
	for _, part := range r.parts {
		if presence, parts := v.Find(target, part.word()); presence == Absent {
			whole, _ := part.path.In(from.Manifest())
			defects = append(defects, Defect{
				Code: lint.Dangling, Field: part.path, Value: part.word(), Choices: parts, Near: v.byID[target],
				Clues: append([]string{node{value: whole}.word()}, parts...), Key: spelling.Closest(part.word(), parts),
				Cause: fmt.Sprintf("%s uses the %s %s of %s, which has no such %[2]s", from.subject, what, part.word(), target),
			})
		}
	}
	return defects
}

// unknownTarget returns the defect of a reference to an object that may now have another name, or that is a slip away.
func (v *View) unknownTarget(from Member, r reference) Defect {
	d := Defect{
		Code: lint.Dangling, Field: r.name.path, Value: r.name.text(), Target: Unknown,
		Cause: fmt.Sprintf("%s still uses %s, which the release no longer has", from.subject, r.target(from)),
	}
	for _, other := range v.beside(from, func(other Member) bool { return other.Kind == r.kind }) {
		if d.Clues = append(d.Clues, other.Name); len(v.UsersOf(other.ID)) == 0 {
			d.Near = append(d.Near, other)
		}
	}
	// A name that more references have than this one is taken to be that of an object too.
	known := slices.Clone(d.Clues)
	for _, other := range from.references {
		if other.kind == r.kind && len(v.UsersOf(other.target(from))) > len(v.UsersOf(r.target(from))) {
			known = append(known, other.name.text())
		}
	}
	if meant := spelling.Slip(d.Value, known); meant != "" {
		d.Target, d.Near, d.Clues, d.Choices = Absent, nil, []string{d.Value}, []string{meant}
		d.Cause = fmt.Sprintf("%s uses %s, which is one letter away from %s", from.subject, r.target(from), meant)
	}
	return d
}
