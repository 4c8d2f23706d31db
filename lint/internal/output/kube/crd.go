package kube

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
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
	kinds     func() []string
	parsed    func() map[Kind]*crdSpec
	compiled  once.Map[schema.GroupVersionKind, *resourceSchema, error]
}

// MentionsCRD reports whether a text may hold a CRD, or print one.
func MentionsCRD(content string) bool { return strings.Contains(content, crdKind) }

// CRDsIn returns the documents of YAML or JSON text that may be CRDs.
func CRDsIn(content string) (found []*CRD) {
	for document := range strings.SplitSeq(content, "\n---") {
		if MentionsCRD(document) {
			found = append(found, &CRD{
				Content: document,
				Digest:  sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256([]byte(document)) }),
				kinds:   sync.OnceValue(func() []string { return kindsIn(document) }),
				parsed:  sync.OnceValue(func() map[Kind]*crdSpec { return parseCRDs(document) }),
			})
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

var kindEntry = regexp.MustCompile(`kind["']? *: *["']?(\w+)`)

func kindsIn(document string) (kinds []string) {
	for _, match := range kindEntry.FindAllStringSubmatch(document, -1) {
		kinds = append(kinds, match[1])
	}
	return kinds
}

// parseCRDs returns the CRD that a document is, or those that it lists. One
// that does not parse defines nothing.
func parseCRDs(document string) map[Kind]*crdSpec {
	var top struct {
		apiextensionsv1.CustomResourceDefinition
		Items []apiextensionsv1.CustomResourceDefinition
	}
	specs := map[Kind]*crdSpec{}
	encoded, err := yaml.YAMLToJSON([]byte(document))
	if err != nil || json.Unmarshal(encoded, &top) != nil {
		return nil
	}
	for _, crd := range append(top.Items, top.CustomResourceDefinition) {
		if crd.GroupVersionKind() == apiextensionsv1.SchemeGroupVersion.WithKind(crdKind) {
			specs[Kind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = &crd.Spec
		}
	}
	return specs
}

// Distinct returns some CRDs without the copies among them.
func Distinct(crds []*CRD) []*CRD {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(crds), func(crd *CRD) bool {
		isCopy := seen[crd.Content]
		seen[crd.Content] = true
		return isCopy
	})
}

// Defining returns those of some CRDs that define a kind.
func Defining(kind Kind, crds []*CRD) []*CRD {
	return slices.DeleteFunc(slices.Clone(crds), func(crd *CRD) bool { return crd.specOf(kind) == nil })
}

func (d *CRD) specOf(kind Kind) *crdSpec {
	if !slices.Contains(d.kinds(), kind.Kind) || !strings.Contains(d.Content, kind.Group) {
		return nil
	}
	return d.parsed()[kind]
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
		return nil, errors.New("it has no such version")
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
