package cluster

import (
	"fmt"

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

// Read returns the facts of a manifest, whose text has the repeated fields twice. It
// passes over whatever has another shape than it should, since the API refuses that.
func Read(manifest map[string]any, repeated []lint.Path) *Facts {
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
	case group == "" && kind == "Pod":
		f.readPod(top)
	case group == "batch" && kind == "CronJob":
		f.readPod(top.get("spec", "jobTemplate", "spec", "template"))
	case group == "apps" || group == "batch":
		f.readPod(top.get("spec", "template"))
	}
	for _, field := range repeated {
		f.own = append(f.own, Defect{
			Code: lint.Repeated, Field: field, Key: field.Last().Key,
			Cause: fmt.Sprintf("%s has the key %s twice, and what the first holds is lost", f.subject, field.Last().Key),
		})
	}
	return f
}
