package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/filters/replacement"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// maxObjectSize limits, in bytes, what patches may make of an object. Each copy
// operation can double it.
const maxObjectSize = 16 << 20

var errTooLarge = fmt.Errorf("it makes an object larger than %d MiB", maxObjectSize>>20)

// skipSchemas saves the tenth of a second that kustomize takes to read the
// schemas of built-in kinds. They tell how to merge lists that no object here has.
var skipSchemas = sync.OnceFunc(openapi.SuppressBuiltInSchemaUse)

// filter changes the object with one of kustomize's filters, which the user
// wrote as cause and which brings in the values of written. It reports whether
// there is an object left to go on with.
func (o *Object) filter(f kio.Filter, cause, written *manifest.Value) bool {
	nodes, err := run(f, toNode(o.Value))
	var data any
	if err == nil && len(nodes) > 0 {
		data, err = fromNode(nodes[0])
	}
	switch {
	case errors.Is(err, errTooLarge):
		fail([]*Object{o}, problem.OverLimit(cause.Place(), "this patch was not applied: %v", err))
	case err != nil && o.Kind() == "Secret":
		// The content of a generated Secret is not where kustomize has it.
		doubt([]*Object{o}, cause, "this patch of a Secret")
	case err != nil:
		fail([]*Object{o}, problem.Invalid(cause.Place(), "kustomize cannot apply this patch to %s %s: %v", o.Kind(), o.Name(), err))
	case data == nil:
		o.Value = nil
	default:
		o.Value = manifest.Relocate(data, cause.Place(), written, o.Value)
	}
	return err == nil && data != nil
}

// run calls a filter. Like Flux, it takes a panic for kustomize's way to refuse odd input.
func run(f kio.Filter, nodes ...*kyaml.RNode) (result []*kyaml.RNode, err error) {
	skipSchemas()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return f.Filter(nodes)
}

func toNode(value *manifest.Value) *kyaml.RNode { return kyaml.NewRNode(toYAML(value)) }

func toYAML(value *manifest.Value) *kyaml.Node {
	node := &kyaml.Node{Kind: kyaml.ScalarNode, Value: value.String()}
	switch value.Shape() {
	case lint.Map:
		node.Kind = kyaml.MappingNode
		for _, field := range value.Fields() {
			node.Content = append(node.Content, toYAML(field.Key.AsString()), toYAML(field.Value))
		}
	case lint.List:
		node.Kind = kyaml.SequenceNode
		for _, item := range value.Items() {
			node.Content = append(node.Content, toYAML(item))
		}
	case lint.Null:
		// A strategic merge drops a key with nothing after it, and keeps a null.
		if !value.IsBlank() {
			node.Value = "null"
		}
	case lint.String:
		node.Tag, node.Style = kyaml.NodeTagString, kyaml.DoubleQuotedStyle
	default:
	}
	node.Tag = node.ShortTag()
	return node
}

func fromNode(node *kyaml.RNode) (any, error) {
	if node.IsNilOrEmpty() {
		return nil, nil
	}
	spelt, err := node.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if len(spelt) > maxObjectSize {
		return nil, errTooLarge
	}
	var data any
	err = json.Unmarshal(spelt, &data)
	return data, err
}

// replace applies a list of replacements.
func (b *builder) replace(dir string, entries *manifest.Value, objects []*Object) {
	for _, entry := range entries.Items() {
		replacements := []*manifest.Value{entry}
		if name := entry.Get("path"); name != nil {
			documents, failure := b.documents(dir, name)
			fail(objects, failure)
			if replacements = documents; len(documents) > 0 && documents[0].Shape() == lint.List {
				replacements = documents[0].Items()
			}
		}
		for _, one := range replacements {
			if err := replaceOne(one, objects); err != nil {
				doubt(objects, one, "a replacement that helmvet cannot work out")
			}
		}
	}
}

func replaceOne(written *manifest.Value, objects []*Object) error {
	var one types.Replacement
	if err := json.Unmarshal([]byte(values.JSON(written.Data())), &one); err != nil {
		return err
	}
	nodes := make([]*kyaml.RNode, len(objects))
	for i, object := range objects {
		nodes[i] = toNode(object.withEarlierIDs())
	}
	if _, err := run(replacement.Filter{Replacements: []types.Replacement{one}}, nodes...); err != nil {
		return err
	}
	for i, object := range objects {
		data, err := fromNode(nodes[i])
		if err != nil {
			return err
		}
		if annotated := object.withEarlierIDs(); !reflect.DeepEqual(data, annotated.Data()) {
			object.Value = manifest.Relocate(data, written.Place(), annotated)
			object.usesFileOf(written)
		}
	}
	return nil
}

// withEarlierIDs adds the annotations by which a replacement finds an object
// under a name that it no longer has.
func (o *Object) withEarlierIDs() *manifest.Value {
	annotated := o.Value
	var kinds, names, namespaces []string
	for _, id := range o.earlier {
		kinds, names, namespaces = append(kinds, id.Kind), append(names, id.Name), append(namespaces, id.EffectiveNamespace())
	}
	for key, list := range map[string][]string{"Kinds": kinds, "Names": names, "Namespaces": namespaces} {
		if len(list) > 0 {
			annotated = annotated.With(manifest.Plain(strings.Join(list, ",")), "metadata", "annotations",
				konfig.ConfigAnnoDomain+"/previous"+key)
		}
	}
	return annotated
}
