// Package defect finds what the API server takes and what then cannot work: a
// reference that leads nowhere, or a value that the next program will refuse.
//
// A defect is only a suspicion. It becomes a finding once blame has shown that
// it comes and goes with an override.
package defect

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// A Defect is something wrong with one field of one object.
type Defect struct {
	// Code is lint.Dangling, lint.Unusable or lint.Repeated.
	Code  lint.Code
	Field lint.Path
	// Cause is a clause that says what is wrong. It quotes names, and no data.
	Cause string
	// Value is the text of the field, as far as it tells this defect from others.
	Value string
	// Choices are the names that the field could have had.
	Choices []string
	// Clues are texts of which one shows the value of the guilty override, unless it
	// has one of the Keys. Without such an override, no render is spent.
	Clues, Keys []string
	// MayBeOutside says that the target may be made elsewhere. Then it is a
	// mistake only if the same field finds it in the release without the override.
	MayBeOutside bool
}

// An Object is what has to be kept of a manifest to find defects.
type Object struct {
	kind, name, namespace string
	// own are the defects that take no other object to see.
	own []Defect

	// keys are those of a Secret or a ConfigMap, and ports the names and numbers of a Service's.
	keys, ports []string
	pod         *pod
	selector    map[string]string
	// targets are the names of the container ports that a Service sends traffic to.
	targets    []named
	references []reference
}

// A named is a text at a field.
type named struct {
	field lint.Path
	name  string
}

// Read returns what matters of a manifest. It passes over whatever has another
// shape than it should, since the API refuses that.
func Read(manifest map[string]any) *Object {
	top := node{value: manifest}
	o := &Object{kind: top.get("kind").text(), name: top.get("metadata", "name").text(), namespace: top.get("metadata", "namespace").text()}
	switch group := groupOf(top.get("apiVersion").text()); {
	case group == "" && (o.kind == "ConfigMap" || o.kind == "Secret"):
		o.readData(top)
	case group == "" && o.kind == "Service":
		o.readService(top.get("spec"))
	case group == "networking.k8s.io" && o.kind == "Ingress":
		o.readIngress(top.get("spec"))
	case group == "" && o.kind == "Pod":
		o.readPod(top)
	case group == "batch" && o.kind == "CronJob":
		o.readPod(top.get("spec", "jobTemplate", "spec", "template"))
	case group == "apps" || group == "batch":
		o.readPod(top.get("spec", "template"))
	}
	return o
}

// Add adds defects that show only in the text of the manifest.
func (o *Object) Add(defects ...Defect) { o.own = append(o.own, defects...) }

// Find returns the defects of each of a release's objects.
func Find(objects []*Object) [][]Defect {
	found := make([][]Defect, len(objects))
	for i, o := range objects {
		neighbours := slices.DeleteFunc(slices.Clone(objects), func(other *Object) bool {
			return other.namespace != o.namespace && other.namespace != "" && o.namespace != ""
		})
		found[i] = slices.Concat(o.own, o.serviceDefects(neighbours))
		for _, r := range o.references {
			found[i] = append(found[i], r.defects(o, neighbours)...)
		}
	}
	return found
}

func (o *Object) String() string { return o.kind + "/" + o.name }
