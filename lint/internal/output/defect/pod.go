package defect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	imageref "github.com/distribution/reference"

	"github.com/helmvet/helmvet/lint"
)

// A pod is what a Service can select.
type pod struct {
	labels map[string]string
	// ports are the names of its containers' ports.
	ports []string
}

// sources holds the kinds that a pod reads, with their fields in an env, an envFrom and a volume.
var sources = []struct{ kind, byKey, whole, volume, name string }{
	{"Secret", "secretKeyRef", "secretRef", "secret", "secretName"},
	{"ConfigMap", "configMapKeyRef", "configMapRef", "configMap", "name"},
}

func (o *Object) readPod(template node) {
	spec := template.get("spec")
	o.pod = &pod{labels: template.get("metadata", "labels").labels()}
	o.refer("ServiceAccount", spec.get("serviceAccountName"), node{})
	containers := slices.Concat(spec.get("initContainers").items(), spec.get("containers").items())
	for _, container := range containers {
		o.readPorts(container)
		o.readEnvironment(container)
		o.readImage(container.get("image"))
		o.readArguments(slices.Concat(container.get("command").items(), container.get("args").items()))
	}
	for _, volume := range spec.get("volumes").items() {
		o.readVolume(volume, containers)
	}
}

func (o *Object) readPorts(container node) {
	var names []string
	for _, port := range container.get("ports").items() {
		if name := port.get("name").text(); name != "" {
			names = append(names, name)
		}
	}
	o.pod.ports = append(o.pod.ports, names...)
	for _, probe := range []string{"livenessProbe", "readinessProbe", "startupProbe"} {
		for _, handler := range []string{"httpGet", "tcpSocket"} {
			// The kubelet looks the name up in the same container only.
			if port := container.get(probe, handler, "port"); port.text() != "" && !slices.Contains(names, port.text()) {
				o.own = append(o.own, Defect{
					Code: lint.Dangling, Field: port.path, Value: port.text(), Choices: names, Clues: append([]string{port.text()}, names...),
					Cause: fmt.Sprintf("a %s in %s uses a port named %s, which its container does not have", probe, o, port.text()),
				})
			}
		}
	}
}

func (o *Object) readEnvironment(container node) {
	for _, source := range sources {
		for _, variable := range container.get("env").items() {
			if from := variable.get("valueFrom", source.byKey); isNeeded(from) {
				o.refer(source.kind, from.get("name"), from.get("key"))
			}
		}
		for _, all := range container.get("envFrom").items() {
			if from := all.get(source.whole); isNeeded(from) {
				o.refer(source.kind, from.get("name"), node{})
			}
		}
	}
}

func isNeeded(from node) bool { return from.value != nil && from.get("optional").value != true }

func (o *Object) readVolume(volume node, containers []node) {
	o.refer("PersistentVolumeClaim", volume.get("persistentVolumeClaim", "claimName"), node{})
	for _, source := range sources {
		from := volume.get(source.volume)
		if !isNeeded(from) {
			continue
		}
		// A subPath is a key only where no items give the files other names.
		keys := subPathsOf(volume.get("name").text(), containers)
		if items := from.get("items").items(); len(items) > 0 {
			keys = nil
			for _, item := range items {
				keys = append(keys, item.get("key"))
			}
		}
		for _, key := range append(keys, node{}) {
			o.refer(source.kind, from.get(source.name), key)
		}
	}
}

func subPathsOf(volume string, containers []node) (subPaths []node) {
	for _, container := range containers {
		for _, mount := range container.get("volumeMounts").items() {
			if mount.get("name").text() == volume && mount.get("subPath").text() != "" {
				subPaths = append(subPaths, mount.get("subPath"))
			}
		}
	}
	return subPaths
}

// placeholder matches what another program fills in later.
var placeholder = regexp.MustCompile(`\$[{(\w]|\{\{|\{%|<[%\w]|%\(|__[A-Z]|ko://`)

func (o *Object) readImage(image node) {
	name := image.text()
	if strings.TrimSpace(name) == "" || placeholder.MatchString(name) {
		return
	}
	if _, err := imageref.ParseNormalizedNamed(name); err != nil {
		o.own = append(o.own, Defect{
			Code: lint.Unusable, Field: image.path, Value: name, Clues: []string{name},
			Cause: fmt.Sprintf("the image %q in %s is no reference that a node can pull", name, o),
		})
	}
}

var (
	// flagAndValue matches --port 80, but not --greeting=good morning.
	flagAndValue = regexp.MustCompile(`^(--[a-zA-Z][\w.-]*) +\S`)
	// quotedValue matches --hosts="a,b".
	quotedValue = regexp.MustCompile(`^(--[a-zA-Z][\w.-]*)=("[^"]+"|'[^']+')$`)
	// runsScript matches a shell's -c among other letters, as in -euc, and the name of a script.
	runsScript = regexp.MustCompile(`^-[a-z]{0,4}c[a-z]{0,2}$|\.sh$`)
)

func (o *Object) readArguments(words []node) {
	for _, word := range words {
		// What follows is a script, or is given to one, which may well split it.
		if runsScript.MatchString(word.text()) {
			return
		}
		d := Defect{Code: lint.Unusable, Field: word.path, Value: word.text(), Clues: []string{word.text()}}
		if match := flagAndValue.FindStringSubmatch(word.text()); match != nil {
			d.Cause = fmt.Sprintf("%s gets %s and its value as one argument, which few programs take", o, match[1])
		} else if match := quotedValue.FindStringSubmatch(word.text()); match != nil {
			d.Cause = fmt.Sprintf("%s gets the quotes as part of the value of %s, since no shell takes them off", o, match[1])
		}
		if d.Cause != "" {
			o.own = append(o.own, d)
		}
	}
}
