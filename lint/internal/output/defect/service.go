package defect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// The range of node ports that a cluster has unless it is given another.
const firstNodePort, lastNodePort = 30000, 32767

func (o *Object) readService(spec node) {
	if spec.get("type").text() == "ExternalName" {
		return
	}
	o.selector = spec.get("selector").labels()
	for _, port := range spec.get("ports").items() {
		o.ports = append(o.ports, port.get("port").word())
		if name := port.get("name").text(); name != "" {
			o.ports = append(o.ports, name)
		}
		if target := port.get("targetPort"); target.text() != "" {
			o.targets = append(o.targets, named{target.path, target.text()})
		}
		nodePort := port.get("nodePort")
		if number, _ := nodePort.value.(float64); number != 0 && (number < firstNodePort || number > lastNodePort) {
			o.own = append(o.own, Defect{
				Code: lint.Unusable, Field: nodePort.path, Value: nodePort.word(), Clues: []string{nodePort.word()},
				Cause: fmt.Sprintf("%s asks for a node port outside %d to %d, which a cluster refuses unless it is set up for that", o, firstNodePort, lastNodePort),
			})
		}
	}
}

func (o *Object) serviceDefects(neighbours []*Object) (defects []Defect) {
	if len(o.selector) == 0 {
		return nil
	}
	var ports, clues []string
	isSelecting := false
	for _, other := range neighbours {
		if other.pod == nil {
			continue
		}
		differing := other.pod.differsFrom(o.selector)
		if clues = append(clues, differing...); len(differing) == 0 && other.pod.hasMostOf(o.selector) {
			ports, isSelecting = append(ports, other.pod.ports...), true
		}
	}
	if !isSelecting {
		return []Defect{{
			Code: lint.Dangling, Field: lint.Path{}.Key("spec").Key("selector"), Clues: clues, MayBeOutside: true,
			Cause: fmt.Sprintf("%s no longer selects any pod of the release", o),
		}}
	}
	for _, target := range o.targets {
		if !slices.Contains(ports, target.name) {
			defects = append(defects, Defect{
				Code: lint.Dangling, Field: target.field, Value: target.name, Choices: ports, Clues: append([]string{target.name}, ports...),
				Cause: fmt.Sprintf("%s sends traffic to a port named %s, which none of its pods has", o, target.name),
			})
		}
	}
	return defects
}

// differsFrom returns both values of each label that the pod has otherwise than
// a selector. One that it lacks may be added once it runs, as a leader's is.
func (p *pod) differsFrom(selector map[string]string) (values []string) {
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if value, has := p.labels[key]; has && value != selector[key] {
			values = append(values, selector[key], value)
		}
	}
	return values
}

// hasMostOf reports whether the pod has most of a selector's labels.
func (p *pod) hasMostOf(selector map[string]string) bool {
	shared := 0
	for key := range selector {
		if _, has := p.labels[key]; has {
			shared++
		}
	}
	return 2*shared > len(selector)
}
