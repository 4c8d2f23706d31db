package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// isRemote reports whether kustomize would download what a name gives.
func isRemote(name string) bool {
	return strings.Contains(name, "://") || strings.Contains(name, "?ref=") ||
		slices.ContainsFunc([]string{"git@", "git::", "github.com/", "github.com:"}, func(prefix string) bool {
			return strings.HasPrefix(name, prefix)
		})
}

// resolve returns the clean path of a name in a kustomization, or why it is not read.
func (b *builder) resolve(dir string, name text.Text) (string, *problem.Problem) {
	resolved, inside := b.checkout.Resolve(dir, name.String())
	switch {
	case isRemote(name.String()):
		return "", problem.Skipped(name.Place(), "this is a remote address, which helmvet does not download, so its content went unchecked")
	case !inside || name.IsUnknown():
		return "", problem.Skipped(name.Place(), "this path is not in the checkout, so its content went unchecked")
	}
	return resolved, nil
}

// documents reads a file that a kustomization names.
func (b *builder) documents(dir string, name *manifest.Value) ([]*manifest.Value, *problem.Problem) {
	resolved, failure := b.resolve(dir, name.Text())
	if failure != nil {
		return nil, failure
	}
	return b.checkout.Parse(resolved, name.Place())
}

// fileOrInline reads a field that holds either the name of a file or its content.
func (b *builder) fileOrInline(dir string, entry *manifest.Value) ([]*manifest.Value, *problem.Problem) {
	if s := entry.String(); strings.Contains(s, "\n") || strings.HasPrefix(s, "{") {
		return manifest.Parse(entry.Text())
	}
	return b.documents(dir, entry)
}

func (b *builder) objectsIn(name string, namedAt text.Place) []*Object {
	documents, failure := b.checkout.Parse(name, namedAt)
	b.report(failure)
	b.partial = b.partial || failure != nil
	var objects []*Object
	for _, document := range flatten(documents) {
		object := &Object{Value: document, Files: []string{name}}
		if !b.asWritten {
			object.Value, object.Doubt = document.AsYAML12(), refusedKey(document)
		}
		objects = append(objects, object)
	}
	return objects
}

// flatten returns the objects among documents, with lists of objects opened.
func flatten(documents []*manifest.Value) []*manifest.Value {
	var objects []*manifest.Value
	for _, document := range documents {
		if strings.HasSuffix(document.Kind(), "List") {
			objects = append(objects, flatten(document.Get("items").Items())...)
		} else if document.Kind() != "" {
			objects = append(objects, document)
		}
	}
	return objects
}

// refusedKey finds a key that Helm would take and kustomize does not.
func refusedKey(v *manifest.Value) *problem.Problem {
	return cmp.Or(v.RepeatedKey("kustomize refuses this object"), typedKey(v))
}

// typedKey finds a key that is no string, such as a port.
func typedKey(v *manifest.Value) *problem.Problem {
	for _, part := range v.Parts() {
		for _, field := range part.Fields() {
			if key, shape := field.Key.Text(), field.Key.AsYAML12().Shape(); shape != lint.String {
				p := problem.Invalid(field.Key.Place(), "kustomize refuses this object, since the key %s is %s", key, shape)
				p.Help = "put the key in quotes"
				p.Fixes = problem.FixIn(key, key.All(), key.String(), "Put the key in quotes", true)
				return p
			}
		}
	}
	return nil
}
