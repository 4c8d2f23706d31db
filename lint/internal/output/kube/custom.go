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

	"github.com/helmvet/helmvet/lint"
)

// checkCustom judges an object of a kind that is not built in. Of several CRDs
// any may be the cluster's, so only a fault that each of them finds counts.
func (c Cluster) checkCustom(manifest object, kind schema.GroupVersionKind, catalog Catalog) Verdict {
	decoding := decodingFaults(manifest["metadata"], reflect.TypeFor[metav1.ObjectMeta](), lint.Path{}.Key("metadata"))
	if failsToDecode(decoding) {
		return Verdict{Faults: decoding}
	}
	var crds []*CRD
	if catalog != nil {
		crds = catalog(kind.GroupKind())
	}
	var agreed []Fault
	isDefined := false
	for _, crd := range crds {
		faults, err := c.checkAgainst(crd, manifest, kind)
		if err != nil {
			continue
		}
		if !isDefined {
			agreed, isDefined = faults, true
		}
		agreed = slices.DeleteFunc(slices.Clone(agreed), func(f Fault) bool { return !slices.ContainsFunc(faults, f.IsAt) })
		if len(agreed) == 0 {
			break
		}
	}
	if !isDefined {
		return Verdict{Faults: addNew(metadataFaults(manifest, kind), decoding...), Undefined: []Kind{kind.GroupKind()}}
	}
	return Verdict{Faults: addNew(agreed, decoding...)}
}

func (c Cluster) checkAgainst(crd *CRD, manifest object, kind schema.GroupVersionKind) (faults []Fault, err error) {
	spec := crd.specOf(kind.GroupKind())
	var served []string
	for _, version := range spec.Versions {
		if !version.Served {
			continue
		}
		if served = append(served, kind.Group+"/"+version.Name); version.Name != kind.Version {
			continue
		}
		emulate(c.Minor, func() {
			var compiled *resourceSchema
			if compiled, err = crd.schemaOf(kind); err == nil {
				faults = compiled.check(manifest)
			}
		})
		// An older server passes over CEL rules, whose faults come in words of their own.
		for j, f := range faults {
			if c.oldest() < firstWithCEL && f.Cause != "" {
				faults[j].onlyFrom(firstWithCEL)
			}
		}
		return faults, err
	}
	fault := notServed("apiVersion", served)
	fault.Cause = fmt.Sprintf("the CRD of %s does not serve %s", kind.Kind, kind.GroupVersion())
	return []Fault{fault}, nil
}

// metadataFaults returns what the server refuses in the metadata of any custom resource.
func metadataFaults(manifest object, kind schema.GroupVersionKind) []Fault {
	var metadata metav1.ObjectMeta
	encoded, _ := json.Marshal(manifest["metadata"]) // It holds only what JSON does,
	_ = json.Unmarshal(encoded, &metadata)           // and is known to decode.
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
