package flux

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/kustomize"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// A referenced holds what an entry of valuesFrom leads to.
type referenced struct {
	*manifest.Value
	content text.Text
}

// addValues adds valuesFrom in order, then the inline values, then each targetPath.
func (r *reader) addValues() {
	spec := r.object.Get("spec")
	if preserve := spec.Get("upgrade", "preserveValues"); preserve.IsTrue() {
		r.AddUnknown(preserve.Place())
	}
	var references []referenced
	for _, reference := range spec.Get("valuesFrom").Items() {
		if next, exists := r.follow(reference); exists {
			references = append(references, next)
		}
	}
	for _, reference := range references {
		if reference.targetPath() == "" {
			r.AddYAML(reference.content)
		}
	}
	inline := spec.Get("values")
	if inline.Shape() == lint.Map {
		r.AddYAML(inline.YAML())
	} else if !inline.IsNull() {
		r.AddUnknown(inline.Place())
	}
	for i, reference := range references {
		if reference.targetPath() != "" {
			r.addTargetPath(reference, inline, references[:i], references[i+1:])
		}
	}
}

// checkTargetNamespace reports an object that lies where the release goes, and not where Flux looks.
func (r *reader) checkTargetNamespace(reference *manifest.Value) {
	target := r.object.Get("spec", "targetNamespace").String()
	found := r.find(reference.Without("namespace"), target)
	if target == "" || found.build == nil || found.object(r.snapshot).Namespace() != target {
		return
	}
	r.Report(&problem.Problem{
		Rule: rule.DanglingReference, At: reference.Get("name").Place(), Help: "move it there, unless something copies it",
		Message: fmt.Sprintf("the %s %s lies in the namespace %s, but Flux looks in that of the HelmRelease, %s",
			reference.Kind(), reference.Get("name"), target, r.object.Namespace()),
	})
}

// follow reads an entry of valuesFrom. It reports false if Flux skips the entry.
func (r *reader) follow(reference *manifest.Value) (referenced, bool) {
	name, optional := cmp.Or(reference.Get("name"), reference), reference.Get("optional").IsTrue()
	unknown := referenced{Value: reference, content: text.Unknown(name.Place())}
	found := r.find(reference.Without("namespace"), r.object.Namespace())
	if found.build == nil {
		r.checkRenamed(reference)
		r.checkTargetNamespace(reference)
		return unknown, true
	}
	if doubt := found.object(r.snapshot).Doubt; doubt != nil {
		if reference.Kind() == "Secret" {
			// The files of a generated Secret are often kept out of Git.
			doubt = problem.Skipped(doubt.At, "%s", doubt.Message)
		}
		r.Report(doubt)
		return unknown, true
	}
	object := r.deployed(found)
	key := cmp.Or(reference.Get("valuesKey").String(), "values.yaml")
	content, hasKey := object.Content()[key]
	switch {
	case hasKey:
		// What a chart prints into a Secret is as secret as the values that it is made of.
		if object.Kind() == "Secret" && found.path != "" {
			r.hide(object, content, reference.Get("targetPath") == nil)
		}
		return referenced{reference, content}, true
	case object.Kind() == "Secret" && len(object.Content()) == 0, reference.Get("valuesKey").Text().IsUnknown():
		// A controller fills such a Secret in.
	case optional:
		return referenced{}, false
	default:
		r.Report(problem.Invalid(cmp.Or(reference.Get("valuesKey"), name).Place(), "Flux fails the release, since the %s %s has no key %s", object.Kind(), name, key).
			WithHelp("name one of its keys in valuesKey").
			WithRelated("it is declared here", object.Get("metadata", "name").Place()))
	}
	return unknown, true
}

// hide marks content from a Secret. Of a whole file of values, the keys may be shown.
func (r *reader) hide(secret *manifest.Value, content text.Text, isYAML bool) {
	for _, field := range secret.Get("data").Fields() {
		r.Secrets = append(r.Secrets, field.Value.Text())
	}
	if isYAML {
		r.Secrets = append(r.Secrets, manifest.ScalarsIn(content)...)
	} else {
		r.Secrets = append(r.Secrets, content)
	}
}

// checkRenamed reports a reference to an object that kustomize deploys under another name.
func (r *reader) checkRenamed(reference *manifest.Value) {
	name := reference.Get("name")
	objects := r.entry.first.Objects
	i := slices.IndexFunc(objects, func(object *kustomize.Object) bool {
		isRenamed := object.Kind() == reference.Kind() && object.Name() != name.String() && object.WasNamed(name.String())
		// A Kustomization out of sight may give both one namespace, and then the reference may follow.
		return isRenamed && mayBeSame(object.Namespace(), r.object.Namespace()) &&
			(object.Namespace() == r.object.Namespace() || r.entry.by.build != nil)
	})
	if i < 0 {
		return
	}
	p := &problem.Problem{
		Rule: rule.FluxRenamedValues, At: name.Place(),
		Message: fmt.Sprintf("kustomize renames the %s %s but not this reference to it, so Flux does not find these values", reference.Kind(), name),
		Help:    "add a nameReference for spec/valuesFrom/name to the kustomization's configurations",
		Related: []problem.Related{{Message: "it is declared here", At: objects[i].Get("metadata", "name").Place().Span}},
	}
	if objects[i].Hashed {
		p.Help += ", or set disableNameSuffixHash"
	}
	r.Report(p)
}
