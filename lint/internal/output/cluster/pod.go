package cluster

import (
	"regexp"
	"slices"
	"strings"

	imageref "github.com/distribution/reference"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/spelling"
)

func (f *Facts) readPod(template node) {
	spec := template.get("spec")
	f.selectable = &selectable{kind: "pod", labels: template.get("metadata", "labels").labels()}
	for _, container := range spec.all("initContainers|containers") {
		f.readPorts(container)
		f.readVariables(container)
		f.readImage(container.get("image"))
		f.readArguments(container.all("command|args"))
	}
	f.references = append(f.references, referencesIn(template, "Pod")...)
	for i, r := range f.references {
		// Where items give the files other names, the keys do not show.
		if r.kind != "PersistentVolumeClaim" && len(r.parts) == 0 && r.name.path.Within(spec.path.Key("volumes")) {
			volume, _ := r.name.path[len(spec.path):].Parent().Parent().Key("name").In(spec.value)
			f.references[i].parts = filesUsed(spec, node{value: volume}.text())
		}
	}
}

// filesUsed returns the files of a volume that a mount names as its subPath, or that an argument names beneath a mount.
func filesUsed(spec node, volume string) (files []node) {
	for _, container := range spec.all("initContainers|containers") {
		mounts := container.all("volumeMounts")
		for _, mount := range mounts {
			folder := strings.TrimSuffix(mount.get("mountPath").text(), "/") + "/"
			isInside := func(other node) bool {
				return strings.HasPrefix(other.get("mountPath").text(), folder) && other.path.Last() != mount.path.Last()
			}
			switch {
			case mount.get("name").text() != volume:
			case mount.get("subPath").text() != "":
				files = append(files, mount.get("subPath"))
			case !slices.ContainsFunc(mounts, isInside):
				for _, word := range container.all("command|args") {
					if match := fileArgument.FindStringSubmatch(word.text()); match != nil && match[1] == folder {
						files = append(files, node{match[2], word.path})
					}
				}
			}
		}
	}
	return files
}

// fileArgument matches /etc/app/a.yaml and --config=/etc/app/a.yaml.
var fileArgument = regexp.MustCompile(`^(?:-[\w.-]+=)?(/[\w./-]*/)([\w.-]+\.\w+)$`)

func (f *Facts) readPorts(container node) {
	names := wordsOf(container.all("ports.name"))
	f.selectable.ports = append(f.selectable.ports, names...)
	// The kubelet looks the name up in the same container only.
	for _, port := range container.all("livenessProbe|readinessProbe|startupProbe.httpGet|tcpSocket.port") {
		if name, probe := port.text(), port.path.Parent().Parent().Last().Key; name != "" && !slices.Contains(names, name) {
			d := port.defect(lint.Dangling, "a %s in %s uses a port named %s, which its container does not have", probe, f.subject, name)
			f.add(d.among(names, nil))
		}
	}
}

// variable matches $(NAME), which the kubelet fills in from the container's variables.
var variable = regexp.MustCompile(`\$\((\w+)\)`)

// readVariables finds a near miss of a variable. Any other name may come from envFrom, or be a shell's command.
func (f *Facts) readVariables(container node) {
	names := wordsOf(container.all("env.name"))
	for _, word := range append(container.all("env.value"), container.all("command|args")...) {
		for _, match := range variable.FindAllStringSubmatch(word.text(), -1) {
			if meant := spelling.Slip(match[1], names); meant != "" && !slices.Contains(names, match[1]) {
				f.add(word.defect(lint.Dangling, "%s has no variable %s; did you mean %s?", f.subject, match[1], meant))
			}
		}
	}
}

// placeholder matches what another program fills in later.
var placeholder = regexp.MustCompile(`\$[{(\w]|\{\{|\{%|<[%\w]|%\(|__[A-Z]|ko://`)

func (f *Facts) readImage(image node) {
	name := image.text()
	if strings.TrimSpace(name) == "" || placeholder.MatchString(name) {
		return
	}
	if _, err := imageref.ParseNormalizedNamed(name); err != nil {
		f.add(image.defect(lint.Unusable, "the image %q in %s is no reference that a node can pull", name, f.subject))
	}
}

var (
	// flagAndValue matches --port 80, but not --greeting=good morning.
	flagAndValue = regexp.MustCompile(`^(--[a-zA-Z][\w.-]*) +\S`)
	// quotedValue matches --hosts="a,b".
	quotedValue = regexp.MustCompile(`^(--[a-zA-Z][\w.-]*)=("[^"]+"|'[^']+')$`)
	// wholeFlag matches --port=80, and bareFlag log-level=debug.
	wholeFlag = regexp.MustCompile(`^--?[a-z][\w.-]*=`)
	bareFlag  = regexp.MustCompile(`^[a-z][a-z.-]*=`)
	// runsScript matches a shell's -c among other letters, as in -euc, and the name of a script.
	runsScript = regexp.MustCompile(`^-[a-z]{0,4}c[a-z]{0,2}$|\.sh$`)
)

func (f *Facts) readArguments(words []node) {
	for i, word := range words {
		// What follows is a script, or is given to one, which may well split it.
		if runsScript.MatchString(word.text()) {
			return
		}
		if match := flagAndValue.FindStringSubmatch(word.text()); match != nil {
			f.add(word.defect(lint.Unusable, "%s gets %s and its value as one argument, which few programs take", f.subject, match[1]))
		} else if match := quotedValue.FindStringSubmatch(word.text()); match != nil {
			f.add(word.defect(lint.Unusable, "%s gets the quotes as part of the value of %s, since no shell takes them off", f.subject, match[1]))
		} else if i > 0 && wholeFlag.MatchString(words[i-1].text()) && bareFlag.MatchString(word.text()) {
			f.add(word.defect(lint.Unusable, "%s gets it without dashes after other flags, which makes it a plain argument", f.subject))
		}
	}
}
