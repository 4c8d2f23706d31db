package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// Facts are what has to be kept of a manifest to check it beside others.
type Facts struct {
	// subject is kind/name.
	subject string
	// own are the defects that take no other object to see.
	own []Defect
	// parts are the keys of a Secret or a ConfigMap, the names and numbers of a Service's ports, or a Gateway's listeners.
	parts      []string
	references []reference
	// selectable is nil unless it has pods or is a Service, and selector unless it selects those.
	selectable *selectable
	selector   *selector
	// secret is the name of the Secret that an operator makes of it, if any.
	secret string
	gate   *kube.Gate
}

// A Repeat is a field that the text of a manifest has twice.
type Repeat struct {
	Field lint.Path
	// Lost is the first of the two, if that is a scalar.
	Lost string
}

// Read returns the facts of a manifest, whose text has the repeated fields twice. It
// passes over whatever has another shape than it should, since the API refuses that.
func Read(manifest map[string]any, repeated []Repeat) *Facts {
	top := node{value: manifest}
	f := readEnds(top)
	f.readFiles(top)
	for _, r := range repeated {
		d := Defect{
			Code: lint.Repeated, Field: r.Field, Key: r.Field.Last().Key,
			Cause: fmt.Sprintf("%s has the key %s twice, and what the first holds is lost", f.subject, r.Field.Last().Key),
		}
		// Printing a scalar again is a usual way to override it, so only the one that loses is a mistake.
		if r.Lost != "" {
			d.Key, d.Clues, d.Target = "", []string{r.Lost}, Unknown
		}
		f.own = append(f.own, d)
	}
	return f
}

// readEnds returns the facts without the defects that take long to find.
func readEnds(top node) *Facts {
	kind := top.get("kind").text()
	manifest, _ := top.value.(map[string]any)
	f := &Facts{
		subject:    kind + "/" + top.get("metadata", "name").text(),
		references: referencesIn(top, kind), gate: kube.GateOf(manifest),
	}
	switch group := groupOf(top.get("apiVersion").text()); {
	case group == "" && (kind == "ConfigMap" || kind == "Secret"):
		f.parts = slices.Concat(top.get("data").keys(), top.get("stringData").keys(), top.get("binaryData").keys())
	case group == "" && kind == "Service":
		f.readService(top)
	case group == "monitoring.coreos.com":
		f.readMonitor(top.get("spec"), kind)
	case group == "gateway.networking.k8s.io":
		f.parts = wordsOf(top.all("spec.listeners.name"))
	case group == "rbac.authorization.k8s.io":
		f.readGroups(top.all("rules.apiGroups"))
	case strings.HasSuffix(kind, "Secret") || kind == "Certificate":
		f.secret = cmp.Or(wordsOf(slices.Concat(top.all("spec.target|destination.name"), top.all("spec.secretName"), top.all("metadata.name")))...)
	case group == "" && kind == "Pod":
		f.references = nil
		f.readPod(top)
	default:
		for _, template := range append(top.all("spec.template"), top.all("spec.jobTemplate.spec.template")...) {
			if len(template.all("spec.containers")) > 0 {
				f.readPod(template)
			}
		}
	}
	return f
}

// Plain returns the member for a manifest in a file, which goes to a namespace unless it names its own.
// It reports false for one that can be no end of a reference.
func Plain(manifest map[string]any, file, namespace string) (Member, bool) {
	top := node{value: manifest}
	kind := top.get("kind").text()
	m := Member{Facts: readEnds(top), Origin: "in " + file, Object: &object.Object{
		ID:       idOf(kind, cmp.Or(top.get("metadata", "namespace").text(), namespace), top.get("metadata", "name").text()),
		Template: file, Manifest: func() map[string]any { return manifest },
	}}
	isTarget := slices.ContainsFunc(links, func(l link) bool { return strings.TrimPrefix(kind, "Cluster") == l.kind })
	return m, isTarget || m.references != nil || m.selectable != nil || m.selector != nil || m.secret != "" || m.gate != nil
}

// Reaches reports whether the member may have to do with the objects of a namespace.
func (m Member) Reaches(namespace string) bool {
	isThere := func(r reference) bool { return r.namespace == namespace }
	isEverywhere := m.Provides().Namespace == "" && (m.Kind != "Namespace" || m.Name == namespace)
	return isEverywhere || m.Namespace == namespace || m.selects(namespace) || slices.ContainsFunc(m.references, isThere)
}

// readGroups finds an apiVersion in the place of an API group.
func (f *Facts) readGroups(groups []node) {
	for _, group := range groups {
		if name := group.text(); strings.Contains(name, "/") || name == "v1" {
			f.own = append(f.own, Defect{
				Code: lint.Unusable, Field: group.path, Value: name, Clues: []string{name},
				Cause: fmt.Sprintf("that rule of %s grants nothing, since an API group has no version; write %q", f.subject, groupOf(name)),
			})
		}
	}
}
