package kube

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/helmvet/helmvet/lint"
)

// locate returns the field of a manifest that an error of the server is about.
//
// The server spells paths for people, and in terms of its own types: it says
// volumeMounts.subPath without an index, and metadata.labels for one label. So
// the value that it refuses helps to find the place.
func locate(manifest object, spelt string, refused any) lint.Path {
	path, known := follow(manifest, spelt)
	value := scalarOf(refused)
	if value == nil || value == "" {
		return path
	}
	start := path[:known]
	node, _ := start.In(manifest)
	if known == len(path) && (lint.ShapeOf(node).IsScalar() || path.Last().Key == value) {
		return path
	}
	for leaf, held := range start.Walk(node) {
		isMeant := known == len(path) ||
			slices.ContainsFunc(path[known:], func(step lint.Step) bool { return resembles(step, leaf) })
		isKey := leaf.Last().Key == value && len(leaf) == len(path)+1
		if len(leaf) > len(start) && isMeant && (isSame(held, value) || isKey) {
			return leaf
		}
	}
	return path
}

// follow reads a path as the server spells it. Its first steps, as many as are
// known, lead to something in the manifest.
func follow(manifest object, spelt string) (path lint.Path, known int) {
	var node any = manifest
	for spelt != "" {
		var step lint.Step
		step, spelt = nextStep(node, strings.TrimPrefix(spelt, "."))
		if entries, _ := node.(object); entries[step.Key] == nil && known == len(path) {
			// The server leaves out metadata, and has merged a Secret's stringData into data.
			switch {
			case child(entries, "metadata")[step.Key] != nil:
				path, node, known = path.Key("metadata"), entries["metadata"], known+1
			case slices.Equal(path, lint.Path{}.Key("data")) && child(manifest, "stringData")[step.Key] != nil:
				path, node = lint.Path{}.Key("stringData"), manifest["stringData"]
			case step.Key == "data" && len(path) == 0 && manifest["stringData"] != nil:
				step.Key = "stringData"
			}
		}
		inner, exists := lint.Path{step}.In(node)
		if exists && known == len(path) {
			known++
		}
		path, node = append(slices.Clip(path), step), inner
	}
	return path, known
}

// nextStep cuts the first step off a path. A key may hold dots and brackets
// itself, so those of the map at hand are tried first.
func nextStep(node any, spelt string) (step lint.Step, rest string) {
	entries, _ := node.(object)
	found := false
	for key := range entries {
		for _, form := range []string{key, "[" + key + "]"} {
			after, matches := strings.CutPrefix(spelt, form)
			if matches && (after == "" || after[0] == '.' || after[0] == '[') && (!found || len(key) > len(step.Key)) {
				step, rest, found = lint.Step{Key: key}, after, true
			}
		}
	}
	if found {
		return step, rest
	}
	if inside, isBracket := strings.CutPrefix(spelt, "["); isBracket {
		inside, rest, _ = strings.Cut(inside, "]")
		if index, err := strconv.Atoi(inside); err == nil && index >= 0 && entries == nil {
			return lint.Step{Index: index, IsIndex: true}, rest
		}
		return lint.Step{Key: inside}, rest
	}
	end := strings.IndexAny(spelt+".", ".[")
	// Some paths have the name of a field in Go.
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if strings.EqualFold(key, spelt[:end]) && 'A' <= spelt[0] && spelt[0] <= 'Z' {
			return lint.Step{Key: key}, spelt[end:]
		}
	}
	return lint.Step{Key: spelt[:end]}, spelt[end:]
}

// resembles reports whether a step of the server's, such as clusterIPs, stands
// for the last key of a path, such as clusterIP.
func resembles(step lint.Step, path lint.Path) bool {
	for path.Last().IsIndex {
		path = path.Parent()
	}
	said, written := strings.ToLower(step.Key), strings.ToLower(path.Last().Key)
	return said != "" && (strings.HasPrefix(said, written) || strings.HasSuffix(written, said))
}

// scalarOf returns a value of the server's as a manifest would hold it, or nil
// if that is no scalar.
func scalarOf(refused any) (value any) {
	if json.Unmarshal(toJSON(refused), &value) != nil || !lint.ShapeOf(value).IsScalar() {
		return nil
	}
	return value
}

// isSame takes 1024Mi for 1Gi, which is how the server says it.
func isSame(written, said any) bool {
	a, errA := resource.ParseQuantity(fmt.Sprint(written))
	b, errB := resource.ParseQuantity(fmt.Sprint(said))
	return written == said || errA == nil && errB == nil && a.Equal(b)
}
