package defect

import (
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// A reference names another object, and maybe one of its keys or ports.
type reference struct {
	kind         string
	object, part named
}

// refer adds a reference, if the field with the object's name is set.
func (o *Object) refer(kind string, name, part node) {
	if name.text() != "" {
		o.references = append(o.references, reference{kind, named{name.path, name.text()}, named{part.path, part.word()}})
	}
}

func (r reference) defects(from *Object, neighbours []*Object) []Defect {
	ofKind := slices.DeleteFunc(slices.Clone(neighbours), func(other *Object) bool { return other.kind != r.kind })
	var parts []string
	isRendered := false
	for _, other := range ofKind {
		if other.name == r.object.name {
			parts, isRendered = slices.Concat(parts, other.keys, other.ports), true
		}
	}
	if !isRendered {
		return r.renamed(from, ofKind)
	}
	// A Secret with no keys is filled in once the release runs.
	if r.part.name == "" || len(parts) == 0 || slices.Contains(parts, r.part.name) {
		return nil
	}
	what := "key"
	if r.kind == "Service" {
		what = "port"
	}
	return []Defect{{
		Code: lint.Dangling, Field: r.part.field, Value: r.part.name, Choices: parts, Clues: append([]string{r.part.name}, parts...),
		Cause: fmt.Sprintf("%s uses the %s %s of %s/%s, which has no such %[2]s", from, what, r.part.name, r.kind, r.object.name),
	}}
}

// renamed returns the defect of a reference to an object that may now have another name.
func (r reference) renamed(from *Object, ofKind []*Object) []Defect {
	d := Defect{
		Code: lint.Dangling, Field: r.object.field, Value: r.object.name, MayBeOutside: true,
		Cause: fmt.Sprintf("%s still uses %s/%s, which the release no longer has", from, r.kind, r.object.name),
	}
	for _, other := range ofKind {
		d.Clues = append(d.Clues, other.name)
	}
	return []Defect{d}
}

func (o *Object) readIngress(spec node) {
	backends := []node{spec.get("defaultBackend")}
	for _, rule := range spec.get("rules").items() {
		for _, path := range rule.get("http", "paths").items() {
			backends = append(backends, path.get("backend"))
		}
	}
	for _, backend := range backends {
		port := backend.get("service", "port", "number")
		if port.value == nil {
			port = backend.get("service", "port", "name")
		}
		// With this port, AWS's controller takes the name for that of an annotation.
		if port.text() != "use-annotation" {
			o.refer("Service", backend.get("service", "name"), port)
		}
	}
}
