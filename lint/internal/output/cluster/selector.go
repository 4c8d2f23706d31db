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

// A selectable is a pod or a Service, as a selector sees it.
type selectable struct {
	kind   string
	labels map[string]string
	// ports are the names of its ports.
	ports []string
}

// A selector picks pods or Services, and names some of their ports.
type selector struct {
	kind   string
	labels node
	ports  []node
	// namespaces are nil for the selector's own. Any namespace will do with anywhere.
	namespaces []string
	anywhere   bool
}

func (m Member) selects(namespace string) bool {
	s := m.selector
	isBeside := s != nil && s.namespaces == nil && m.Namespace == namespace
	return isBeside || s != nil && (s.anywhere || slices.Contains(s.namespaces, namespace))
}

var monitored = map[string]string{"ServiceMonitor": "Service", "PodMonitor": "pod"}

func (f *Facts) readMonitor(spec node, kind string) {
	if monitored[kind] != "" && spec.get("selector", "matchExpressions").value == nil {
		f.selector = &selector{
			kind: monitored[kind], labels: spec.get("selector", "matchLabels"),
			ports:      spec.all("endpoints|podMetricsEndpoints.port"),
			namespaces: wordsOf(spec.all("namespaceSelector.matchNames")),
			anywhere:   spec.get("namespaceSelector", "any").value == true,
		}
	}
}

func (f *Facts) readService(top node) {
	spec := top.get("spec")
	if spec.get("type").text() == "ExternalName" {
		return
	}
	f.selectable = &selectable{"Service", top.get("metadata", "labels").labels(), wordsOf(spec.all("ports.name"))}
	f.selector = &selector{kind: "pod", labels: spec.get("selector"), ports: spec.all("ports.targetPort")}
	f.parts = wordsOf(spec.all("ports.port|name"))
	for _, port := range spec.all("ports.nodePort") {
		if number, _ := port.value.(float64); number != 0 && (number < firstNodePort || number > lastNodePort) {
			f.add(port.defect(lint.Unusable, "%s asks for a node port outside %d to %d, which a cluster refuses unless it is set up for that", f.subject, firstNodePort, lastNodePort))
		}
	}
}

func (v *View) selectorDefects(from Member) (defects []Defect) {
	s := from.selector
	if s == nil || len(s.labels.keys()) == 0 {
		return nil
	}
	wanted := s.labels.labels()
	unselected := Defect{
		Code: lint.Dangling, Field: s.labels.path, InDoubt: true,
		Cause: fmt.Sprintf("%s no longer selects any %s of the release", from, s.kind),
	}
	var selected []Member
	isMet, lacking := false, ""
	var ports []string
	for _, m := range v.all {
		if m.selectable == nil || m.selectable.kind != s.kind || !from.selects(m.Namespace) {
			continue
		}
		differing, lacked, shared := m.selectable.compare(wanted)
		// A label that a pod lacks may be added once it runs, as a leader's is.
		if len(differing) == 0 && 2*shared > len(wanted) {
			selected, ports = append(selected, m), append(ports, m.selectable.ports...)
		} else if len(differing) > 0 && shared == len(wanted)-1 && isOwn(m) {
			unselected.Near = append(unselected.Near, m)
		}
		if isMet = isMet || shared == len(wanted); len(differing) == 0 && shared > 0 {
			lacking = cmp.Or(lacking, lacked)
		}
		unselected.Clues = append(unselected.Clues, differing...)
	}
	// Such a label is a mistake only if an override has taken it from the pod, and left the selector as it is.
	if lacking != "" && (selected != nil || unselected.Near == nil) {
		unselected.Key, unselected.Field, unselected.Value = lacking, unselected.Field.Key(lacking), wanted[lacking]
		unselected.Near = nil
	}
	if !isMet {
		defects = append(defects, unselected)
	}
	for _, port := range s.ports {
		if name := port.text(); name != "" && selected != nil && !slices.Contains(ports, name) {
			d := port.defect(lint.Dangling, "%s sends traffic to a port named %s, which none of its %ss has", from, name, s.kind)
			defects = append(defects, d.among(ports, selected))
		}
	}
	return defects
}

// compare returns both values of each label that it has otherwise than a
// selector, and the first label that it lacks. It counts the equal ones.
func (p *selectable) compare(selector map[string]string) (differing []string, lacked string, shared int) {
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		switch value, has := p.labels[key]; {
		case !has:
			lacked = cmp.Or(lacked, key)
		case value == selector[key]:
			shared++
		default:
			differing = append(differing, selector[key], value)
		}
	}
	return differing, lacked, shared
}
