package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/helmvet/helmvet/lint/internal/base/spelling"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A form is what one part of the configuration must look like.
// docs/helmvet.schema.json says the same to editors, and a test compares them.
type form struct {
	kind yamlpos.Kind
	// fields are the keys of a map. If there are none, any key will do.
	fields   map[string]*form
	required []string
	// each is the form of a list's items, or of the values under free keys.
	each *form
	// valid checks a scalar, and want then completes "must be".
	valid func(string) bool
	want  string
}

func oneOf(choices ...string) *form {
	isChoice := func(value string) bool { return slices.Contains(choices, value) }
	return &form{valid: isChoice, want: "one of " + strings.Join(choices, ", ")}
}

// parsedBy returns the form of a scalar that a parser takes.
func parsedBy[Result any](parse func(string) (Result, error), want string) *form {
	return &form{want: want, valid: func(value string) bool {
		_, err := parse(value)
		return err == nil
	}}
}

// layout returns the form of a whole configuration. Exists checks a path as it is written there.
func layout(rules []string, exists func(string) bool) *form {
	word := &form{}
	words := &form{kind: yamlpos.Sequence, each: word}
	files := &form{kind: yamlpos.Sequence, each: &form{valid: exists, want: "a file or a folder that exists"}}
	kubeVersion := parsedBy(helm.ParseKubeVersion, "a version such as 1.33")
	helmVersion := parsedBy(semver.NewVersion, "a version such as 3.19.0")
	key := parsedBy(keyPattern, "a key such as deploy.region, deploy.* or workers[*].owner")
	severities := map[string]*form{}
	for _, rule := range rules {
		severities[rule] = oneOf("error", "warning", "info", string(Off))
	}
	release := &form{kind: yamlpos.Mapping, required: []string{"chart"}, fields: map[string]*form{
		"name": word, "namespace": word, "chart": word, "repo": word, "version": word,
		"values": words, "set": words, "setString": words, "setJSON": words, "setFile": words, "setLiteral": words,
		"kubeVersion": kubeVersion, "apiVersions": words, "skipSchemaValidation": oneOf("true", "false"),
	}}
	rulesSection := &form{kind: yamlpos.Mapping, fields: severities}
	scope := &form{kind: yamlpos.Mapping, required: []string{"match", "rules"}, fields: map[string]*form{
		"match": words, "rules": rulesSection,
	}}
	return &form{kind: yamlpos.Mapping, fields: map[string]*form{
		"kubeVersion": kubeVersion, "helmVersion": helmVersion, "exclude": words, "removed": words,
		"crds": files, "manifests": files,
		"releases":   {kind: yamlpos.Sequence, each: release},
		"rules":      rulesSection,
		"paths":      {kind: yamlpos.Sequence, each: scope},
		"ignoreKeys": {kind: yamlpos.Sequence, each: key},
		"charts":     {kind: yamlpos.Mapping, each: word},
	}}
}

var kindNames = map[yamlpos.Kind]string{
	yamlpos.Scalar: "a single value", yamlpos.Mapping: "a map", yamlpos.Sequence: "a list",
}

// check returns the first mistake in a node, which a message calls name.
func (f *form) check(node *yamlpos.Node, name string) error {
	switch {
	case node.IsNull() && f.kind != yamlpos.Scalar && f.required == nil:
		return nil
	case node.IsNull():
		return errorAt(node.Place().Span, "%s has no value", name)
	case node.Kind != f.kind:
		return errorAt(node.Place().Span, "%s must be %s, not %s", name, kindNames[f.kind], kindNames[node.Kind])
	case f.valid != nil && !f.valid(node.Value):
		return errorAt(node.Place().Span, "%s must be %s", name, f.want)
	}
	for _, item := range node.Items {
		if err := f.each.check(item, "an item of "+name); err != nil {
			return err
		}
	}
	if err := f.checkEntries(node, name); err != nil {
		return err
	}
	for _, key := range f.required {
		if node.Get(key) == nil {
			return errorAt(node.Place().Span, "%s needs the key %s", name, key)
		}
	}
	return nil
}

func (f *form) checkEntries(node *yamlpos.Node, name string) error {
	written := map[string]bool{}
	for _, entry := range node.Entries {
		if written[entry.Key.Value] {
			return errorAt(entry.Key.Place().Span, "%s is written twice", entry.Key.Value)
		}
		written[entry.Key.Value] = true
	}
	for _, entry := range node.Merged() {
		key, inner := entry.Key.Value, f.each
		if f.fields != nil {
			inner = f.fields[key]
		}
		if inner == nil {
			known := slices.Sorted(maps.Keys(f.fields))
			advice := "the keys here are " + strings.Join(known, ", ")
			if name == "rules" {
				advice = "helmvet rules lists them"
			}
			if meant := spelling.Closest(key, known); meant != "" {
				advice = "did you mean " + meant + "?"
			}
			return errorAt(entry.Key.Place().Span, "%s has no key %q; %s", name, key, advice)
		}
		if err := inner.check(entry.Value, key); err != nil {
			return err
		}
	}
	return nil
}

// A placedError is a mistake in a configuration file.
type placedError struct {
	at      text.Span
	message string
}

func errorAt(at text.Span, format string, arguments ...any) error {
	return &placedError{at, fmt.Sprintf(format, arguments...)}
}

func (e *placedError) Error() string {
	line, column := e.at.File.Position(e.at.Start)
	return fmt.Sprintf("%s:%d:%d: %s", e.at.File.Path, line, column, e.message)
}
