package cluster

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// Facts are what has to be kept of a manifest to check it beside others.
type Facts struct {
	// subject is kind/name.
	subject string
	// own are the defects that take no other object to see.
	own []Defect
	// parts are the keys of a Secret or a ConfigMap, or the names and numbers of a Service's ports.
	parts    []string
	pod      *pod
	selector map[string]string
	// targets are the names of the container ports that a Service sends traffic to.
	targets    []node
	references []reference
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
	kind := top.get("kind").text()
	f := &Facts{subject: kind + "/" + top.get("metadata", "name").text()}
	switch group := groupOf(top.get("apiVersion").text()); {
	case group == "" && (kind == "ConfigMap" || kind == "Secret"):
		f.readData(top)
	case group == "" && kind == "Service":
		f.readService(top.get("spec"))
	case group == "networking.k8s.io" && kind == "Ingress":
		f.readIngress(top)
	case group == "rbac.authorization.k8s.io":
		f.readGroups(top.all("rules.apiGroups"))
	case group == "" && kind == "Pod":
		f.readPod(top)
	case group == "batch" && kind == "CronJob":
		f.readPod(top.get("spec", "jobTemplate", "spec", "template"))
	case group == "apps" || group == "batch":
		f.readPod(top.get("spec", "template"))
	}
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
