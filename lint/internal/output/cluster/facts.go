package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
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
	gate   kube.Gate
}

func (f *Facts) add(d Defect) { f.own = append(f.own, d) }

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
			d.Key, d.Clues, d.InDoubt = "", []string{r.Lost}, true
		}
		f.add(d)
	}
	return f
}

// readEnds returns the facts without the defects that take long to find.
func readEnds(top node) *Facts {
	kind := top.get("kind").text()
	manifest, _ := top.value.(map[string]any)
	f := &Facts{
		subject: kind + "/" + top.get("metadata", "name").text(),
		gate:    kube.GateOf(manifest),
	}
	if kind != "Pod" {
		f.references = referencesIn(top, kind)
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
		named := wordsOf(append(top.all("spec.target|destination.name"), top.all("spec.secretName")...))
		f.secret = cmp.Or(cmp.Or(named...), top.get("metadata", "name").text())
	case group == "" && kind == "Pod":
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

// readGroups finds an apiVersion in the place of an API group.
func (f *Facts) readGroups(groups []node) {
	for _, group := range groups {
		if name := group.text(); strings.Contains(name, "/") || name == "v1" {
			f.add(group.defect(lint.Unusable, "that rule of %s grants nothing, since an API group has no version; write %q", f.subject, groupOf(name)))
		}
	}
}
