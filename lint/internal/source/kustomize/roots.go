package kustomize

import (
	"path"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// Roots returns the outermost things to build so that every one of files is
// taken in: the folders of kustomizations that no other one includes, and the
// files that none of them names. A base or a patch is never a root.
func Roots(checkout *manifest.Checkout, files []string) []string {
	namedBy := map[string][]string{} // from a file or folder to the folders that name it
	components := map[string]bool{}
	for _, file := range checkout.Files {
		if !IsKustomization(file) {
			continue
		}
		dir := path.Dir(file)
		namedBy[file] = append(namedBy[file], dir)
		content, err := checkout.Snapshot.Read(file)
		if err != nil {
			continue
		}
		documents, broken := checkout.Parse(content)
		if broken != nil {
			// Its neighbours may be patches, so they are not taken for releases.
			for _, neighbour := range manifest.Beneath(checkout.Manifests, dir) {
				namedBy[neighbour] = append(namedBy[neighbour], dir)
			}
		}
		for _, k := range documents {
			if k.Is("kustomize.toolkit.fluxcd.io", "Kustomization") {
				delete(namedBy, file) // Flux's object of the same name is a manifest like any other.
			}
			components[dir] = k.Kind() == "Component"
			for _, name := range namesIn(k) {
				resolved, _ := checkout.Resolve(dir, name)
				namedBy[resolved] = append(namedBy[resolved], dir)
			}
		}
	}

	var roots []string
	const open, done = 1, 2
	state := map[string]int{}
	var climb func(name string)
	climb = func(name string) {
		// A ring of kustomizations has no outermost one, and is built to report it.
		isOutermost := state[name] == 0 && len(namedBy[name]) == 0 && !components[name]
		if isOutermost || state[name] == open {
			roots = append(roots, name)
		}
		if state[name] != 0 {
			return
		}
		state[name] = open
		for _, dir := range namedBy[name] {
			climb(dir)
		}
		state[name] = done
	}
	for _, file := range files {
		climb(file)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// IsKustomization reports whether a file has the name of a kustomization file.
func IsKustomization(file string) bool { return slices.Contains(fileNames, path.Base(file)) }

// namesIn returns the files and folders that a kustomization names.
func namesIn(k *manifest.Value) []string {
	var names []string
	add := func(list *manifest.Value) {
		for _, entry := range list.Items() {
			if name := entry.String() + entry.Get("path").String(); name != "" {
				names = append(names, name[strings.Index(name, "=")+1:])
			}
		}
	}
	for _, field := range []string{
		"resources", "bases", "components", "patches", "patchesStrategicMerge", "patchesJson6902", "transformers",
	} {
		add(k.Get(field))
	}
	for _, args := range slices.Concat(k.Get("configMapGenerator").Items(), k.Get("secretGenerator").Items()) {
		add(args.Get("files"))
	}
	return names
}
