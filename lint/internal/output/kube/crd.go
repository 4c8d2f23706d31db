package kube

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/base/once"
)

const crdKind = "CustomResourceDefinition"

type crdSpec = apiextensionsv1.CustomResourceDefinitionSpec

// A CRD is a document that may be a CustomResourceDefinition. Those are large,
// so it is parsed only when an object may need it. It is safe for concurrent use.
type CRD struct {
	Content string
	// Digest is equal for CRDs with the same text.
	Digest func() [sha256.Size]byte

	// isPartial says that the real one may have more versions.
	isPartial bool
	specs     once.Map[Kind, *crdSpec, error]
	compiled  once.Map[schema.GroupVersionKind, *resourceSchema, error]
}

// MentionsCRD reports whether a text may hold a CRD, or print one.
func MentionsCRD(content string) bool { return strings.Contains(content, crdKind) }

// CRDsIn returns the documents of YAML or JSON text that may be CRDs.
func CRDsIn(content string) (found []*CRD) {
	for document := range strings.SplitSeq(content, "\n---") {
		if MentionsCRD(document) {
			digest := sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256([]byte(document)) })
			found = append(found, &CRD{Content: document, Digest: digest})
		}
	}
	return found
}

// asInCRD takes back what the public catalogs add to the schema of a CRD.
var asInCRD = strings.NewReplacer(
	`"additionalProperties":false,`, "",
	`"oneOf":[{"type":"string"},{"type":"integer"}]`, `"x-kubernetes-int-or-string":true`,
)

// CRDOf returns the CRD that a catalog's JSON schemas for the versions of a kind were made from.
func CRDOf(kind Kind, schemas map[string]string) *CRD {
	var versions []any
	for _, version := range slices.Sorted(maps.Keys(schemas)) {
		var parsed object
		if json.Unmarshal([]byte(schemas[version]), &parsed) == nil {
			versions = append(versions, object{"name": version, "served": true, "schema": object{"openAPIV3Schema": parsed}})
		}
	}
	crd := CRDsIn(asInCRD.Replace(string(toJSON(object{
		"apiVersion": apiextensionsv1.SchemeGroupVersion.String(), "kind": crdKind,
		"spec": object{"group": kind.Group, "names": object{"kind": kind.Kind}, "versions": versions},
	}))))[0]
	crd.isPartial = true
	return crd
}

// Defining returns those of some CRDs that define a kind.
func Defining(kind Kind, crds []*CRD) []*CRD {
	return slices.DeleteFunc(slices.Clone(crds), func(crd *CRD) bool { return crd.specOf(kind) == nil })
}

// specOf returns nil unless the document is the CRD of a kind, or lists it. One that does not parse defines nothing.
func (d *CRD) specOf(kind Kind) *crdSpec {
	spec, _ := d.specs.Get(kind, func() (*crdSpec, error) { return specIn(d.Content, kind) })
	return spec
}

func specIn(document string, kind Kind) (*crdSpec, error) {
	entry := `kind["']? *: *["']?` + regexp.QuoteMeta(kind.Kind) + `\b`
	// Compiling the pattern for each pair of a CRD and a kind would be slow.
	hasWords := strings.Contains(document, kind.Group) && strings.Contains(document, kind.Kind)
	if !hasWords || !regexp.MustCompile(entry).MatchString(document) {
		return nil, nil
	}
	var top struct {
		apiextensionsv1.CustomResourceDefinition
		Items []apiextensionsv1.CustomResourceDefinition
	}
	encoded, err := yaml.YAMLToJSON([]byte(document))
	if err := cmp.Or(err, json.Unmarshal(encoded, &top)); err != nil {
		return nil, err
	}
	for _, crd := range append(top.Items, top.CustomResourceDefinition) {
		isCRD := crd.GroupVersionKind() == apiextensionsv1.SchemeGroupVersion.WithKind(crdKind)
		if isCRD && crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind {
			return &crd.Spec, nil
		}
	}
	return nil, nil
}

// schemaOf returns a version of a kind that the CRD defines.
func (d *CRD) schemaOf(kind schema.GroupVersionKind) (*resourceSchema, error) {
	return d.compiled.Get(kind, func() (*resourceSchema, error) {
		spec := d.specOf(kind.GroupKind())
		for i, version := range spec.Versions {
			if version.Name == kind.Version {
				return compile(kind, spec.Scope, &spec.Versions[i])
			}
		}
		return nil, errUnusable
	})
}

// withoutSchemas returns the manifest of a CRD with schemas that take anything.
// The server needs up to a second to validate a real one, and no value leads there.
func withoutSchemas(manifest object) object {
	var versions []any
	for _, version := range itemsOf(child(manifest, "spec")["versions"]) {
		if child(version, "schema") != nil {
			version = with(version, "schema", object{
				"openAPIV3Schema": object{"type": "object", "x-kubernetes-preserve-unknown-fields": true},
			})
			delete(version, "selectableFields")
		}
		versions = append(versions, version)
	}
	if versions == nil {
		return manifest
	}
	return with(manifest, "spec", with(child(manifest, "spec"), "versions", versions))
}
