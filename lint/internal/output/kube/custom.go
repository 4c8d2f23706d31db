package kube

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkCustom judges an object of a kind that is not built in.
func (c Cluster) checkCustom(manifest object, kind schema.GroupVersionKind, catalog Catalog) Verdict {
	decoding := decodingFaults(object{"metadata": manifest["metadata"]}, reflect.TypeFor[metav1.PartialObjectMetadata]())
	if failsToDecode(decoding) {
		return Verdict{Faults: decoding}
	}
	var each [][]Fault
	for _, crd := range catalog.of(kind) {
		if own, isUsable := c.checkAgainst(crd, manifest, kind); isUsable {
			if each = append(each, own); len(own) == 0 {
				break
			}
		}
	}
	if each == nil {
		return Verdict{Faults: addNew(metadataFaults(manifest, kind), decoding...), Undefined: []Kind{kind.GroupKind()}}
	}
	return Verdict{Faults: addNew(agreed(each), decoding...)}
}

// checkAgainst reports false for a CRD that the server would not take.
func (c Cluster) checkAgainst(crd *CRD, manifest object, kind schema.GroupVersionKind) (faults []Fault, isUsable bool) {
	var served []string
	for _, version := range crd.specOf(kind.GroupKind()).Versions {
		if version.Served {
			served = append(served, kind.Group+"/"+version.Name)
		}
	}
	if !slices.Contains(served, kind.GroupVersion().String()) {
		fault := notServed("apiVersion", served)
		fault.Cause = fmt.Sprintf("the CRD of %s does not serve %s", kind.Kind, kind.GroupVersion())
		return []Fault{fault}, !crd.isPartial
	}
	emulate(c.Minor, func() {
		if compiled, err := crd.schemaOf(kind); err == nil {
			faults, isUsable = compiled.check(manifest), true
		}
	})
	// An older server passes over CEL rules, whose faults come in words of their own.
	for i, f := range faults {
		if c.oldest() < firstWithCEL && f.Cause != "" {
			faults[i].onlyFrom(firstWithCEL)
		}
	}
	return faults, isUsable
}

// metadataFaults returns what the server refuses in the metadata of any custom resource.
func metadataFaults(manifest object, kind schema.GroupVersionKind) []Fault {
	var metadata metav1.ObjectMeta
	_ = json.Unmarshal(toJSON(manifest["metadata"]), &metadata) // It is known to decode.
	if metadata.Name == "" {
		metadata.Name = "unnamed" // It may be a document for another tool.
	}
	isName := validation.NameIsDNSSubdomain
	// OpenShift's own server has kinds with names such as system:masters.
	if strings.HasSuffix(kind.Group, ".openshift.io") {
		isName = func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	}
	return faultsOf(validation.ValidateObjectMeta(&metadata, metadata.Namespace != "", isName, field.NewPath("metadata")),
		manifest)
}
