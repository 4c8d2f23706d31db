package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/helmvet/helmvet/lint"
)

// The range of node ports that a cluster has unless it is given another.
const firstNodePort, lastNodePort = 30000, 32767

func (f *Facts) readService(spec node) {
	if spec.get("type").text() == "ExternalName" {
		return
	}
	f.selector = spec.get("selector").labels()
	for _, port := range spec.get("ports").items() {
		f.parts = append(f.parts, port.get("port").word())
		if name := port.get("name").text(); name != "" {
			f.parts = append(f.parts, name)
		}
		if target := port.get("targetPort"); target.text() != "" {
			f.targets = append(f.targets, target)
		}
		nodePort := port.get("nodePort")
		if number, _ := nodePort.value.(float64); number != 0 && (number < firstNodePort || number > lastNodePort) {
			f.own = append(f.own, Defect{
				Code: lint.Unusable, Field: nodePort.path, Value: nodePort.word(), Clues: []string{nodePort.word()},
				Cause: fmt.Sprintf("%s asks for a node port outside %d to %d, which a cluster refuses unless it is set up for that", f.subject, firstNodePort, lastNodePort),
			})
		}
	}
}

func (v *View) serviceDefects(service Member) (defects []Defect) {
	if len(service.selector) == 0 {
		return nil
	}
	unselected := Defect{
		Code: lint.Dangling, Field: lint.Path{}.Key("spec").Key("selector"), Target: Unknown,
		Cause: fmt.Sprintf("%s no longer selects any pod of the release", service.subject),
	}
	var selected []Member
	isMet, lacking := false, ""
	var ports []string
	for _, m := range v.beside(service, func(m Member) bool { return m.pod != nil }) {
		differing, shared := m.pod.compare(service.selector)
		// A label that the pod lacks may be added once it runs, as a leader's is.
		if len(differing) == 0 && 2*shared > len(service.selector) {
			selected, ports = append(selected, m), append(ports, m.pod.ports...)
		} else if len(differing) > 0 && shared == len(service.selector)-1 {
			unselected.Near = append(unselected.Near, m)
		}
		if isMet = isMet || shared == len(service.selector); len(differing) == 0 && shared > 0 {
			lacking = cmp.Or(lacking, m.pod.lacks(service.selector))
		}
		unselected.Clues = append(unselected.Clues, differing...)
	}
	// Such a label is a mistake only if an override has taken it from the pod, and left the selector as it is.
	if lacking != "" && (selected != nil || unselected.Near == nil) {
		unselected.Key, unselected.Field, unselected.Value = lacking, unselected.Field.Key(lacking), service.selector[lacking]
		unselected.Near = nil
	}
	if !isMet {
		defects = append(defects, unselected)
	}
	for _, target := range service.targets {
		if name := target.text(); selected != nil && !slices.Contains(ports, name) {
			defects = append(defects, Defect{
				Code: lint.Dangling, Field: target.path, Value: name, Choices: ports, Near: selected,
				Clues: append([]string{name}, ports...),
				Cause: fmt.Sprintf("%s sends traffic to a port named %s, which none of its pods has", service.subject, name),
			})
		}
	}
	return defects
}

// compare returns both values of each label that the pod has otherwise than a selector, and counts the equal ones.
func (p *pod) compare(selector map[string]string) (differing []string, shared int) {
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if value, has := p.labels[key]; has && value == selector[key] {
			shared++
		} else if has {
			differing = append(differing, selector[key], value)
		}
	}
	return differing, shared
}

// lacks returns a label of a selector that the pod does not have, or "".
func (p *pod) lacks(selector map[string]string) string {
	return cmp.Or(slices.DeleteFunc(slices.Sorted(maps.Keys(selector)), func(key string) bool { return p.labels[key] != "" })...)
}
