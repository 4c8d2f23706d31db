package kube

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/helmvet/helmvet/lint"
)

// A resourceSchema is one version of a CRD, as the server holds it.
type resourceSchema struct {
	kind       schema.GroupVersionKind
	structural *structural.Structural
	strategy   rest.RESTCreateStrategy
}

var errUnusable = errors.New("the CRD has no schema for this version that the server would take")

func compile(
	kind schema.GroupVersionKind, scope apiextensionsv1.ResourceScope,
	given *apiextensionsv1.CustomResourceDefinitionVersion,
) (*resourceSchema, error) {
	var version apiextensions.CustomResourceDefinitionVersion
	convert := apiextensionsv1.Convert_v1_CustomResourceDefinitionVersion_To_apiextensions_CustomResourceDefinitionVersion
	if convert(given, &version, nil) != nil || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, errUnusable
	}
	tree, err := structural.NewStructural(version.Schema.OpenAPIV3Schema)
	if err != nil || len(structural.ValidateStructural(nil, tree)) > 0 {
		return nil, errUnusable
	}
	// Pruning changes the defaults, which the tree shares with the CRD.
	tree = tree.DeepCopy()
	validator, _, err := validation.NewSchemaValidator(version.Schema.OpenAPIV3Schema)
	if err != nil || defaulting.PruneDefaults(tree) != nil {
		return nil, errUnusable
	}
	subresources := cmp.Or(version.Subresources, &apiextensions.CustomResourceSubresources{})
	isNamespaced := scope == apiextensionsv1.NamespaceScoped
	strategy := customresource.NewStrategy(nil, isNamespaced, kind, validator, nil, tree, subresources.Status,
		subresources.Scale, nil)
	return &resourceSchema{kind, tree, strategy}, nil
}

// decode returns what the server keeps of a manifest, with its defaults, and the fields that it does not know.
func (s *resourceSchema) decode(manifest object) (_ *unstructured.Unstructured, unknown []string, err *field.Error) {
	decoded := withIntegers(manifest)
	unknown = pruning.PruneWithOptions(decoded, s.structural, true,
		structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(decoded, s.structural)
	err = objectmeta.Coerce(nil, decoded, s.structural, true, false)
	defaulting.Default(decoded, s.structural)
	return &unstructured.Unstructured{Object: decoded}, unknown, err
}

// withIntegers returns a copy of a manifest as the server decodes it, which tells integers from other numbers.
func withIntegers(manifest object) (decoded object) {
	_ = kubejson.Unmarshal(toJSON(manifest), &decoded) // It is JSON.
	return decoded
}

// check takes a manifest through the steps of the server's handler for custom resources.
func (s *resourceSchema) check(manifest object) (faults []Fault) {
	decoded, unknown, err := s.decode(manifest)
	for _, spelt := range unknown {
		at, _ := follow(manifest, spelt)
		faults = append(faults, unknownField(at, s.fieldsAt(at.Parent())))
	}
	if err != nil {
		return append(faults, faultsOf(field.ErrorList{err}, manifest)...)
	}
	errs, warnings := create(decoded, s.kind, s.strategy)
	for _, fault := range faultsOf(errs, manifest) {
		if fault.Shape == lint.Map {
			fault.Known = s.fieldsAt(fault.Field)
		}
		faults = append(faults, fault)
	}
	return append(faults, warningsOf(warnings, manifest)...)
}

// fieldsAt returns the names of the fields that the schema has at a path.
func (s *resourceSchema) fieldsAt(path lint.Path) []string {
	node := s.structural
	for _, step := range path {
		switch property, isNamed := node.Properties[step.Key]; {
		case step.IsIndex && node.Items != nil:
			node = node.Items
		case isNamed:
			node = &property
		case node.AdditionalProperties != nil && node.AdditionalProperties.Structural != nil:
			node = node.AdditionalProperties.Structural
		default:
			return nil
		}
	}
	return slices.Sorted(maps.Keys(node.Properties))
}
