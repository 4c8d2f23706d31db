// Package kube says what the Kubernetes API server would say of a manifest, by
// running the server's own defaulting and validation.
//
// Upstream does not support linking k8s.io/kubernetes, so no other package
// imports it, and a test against a real server guards each upgrade.
package kube

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/helmvet/helmvet/lint"
)

// A Cluster is where a release goes, and how it gets there.
type Cluster struct {
	// Minor is the 34 of Kubernetes 1.34.
	Minor uint
	// Assumed says that nobody named the version, so that it may be an older one.
	Assumed bool
	// ServerSide says that the deployer uses server-side apply, which refuses
	// unknown fields and list items with the same key.
	ServerSide bool
}

// A Kind is a kind of object in its API group.
type Kind = schema.GroupKind

// A Catalog returns the CRDs that may define a kind in the cluster.
type Catalog func(Kind) []*CRD

func (c Catalog) of(kind schema.GroupVersionKind) []*CRD {
	if c == nil {
		return nil
	}
	return c(kind.GroupKind())
}

// A Verdict is what the server would say of a manifest.
type Verdict struct {
	Faults []Fault
	// Undefined holds the kinds of which only the metadata could be checked.
	Undefined []Kind
}

// WarmUp builds the tables that the first object would otherwise wait for, on
// another core while a chart is loaded.
var WarmUp = sync.OnceFunc(func() {
	go emulate(linkedMinor, func() {
		lifetimes()
		container := object{"containers": []any{object{"name": "app"}}}
		_, _ = decode(object{
			"apiVersion": "apps/v1", "kind": "Deployment", "spec": object{"template": object{"spec": container}},
		})
	})
})

// An object is a YAML mapping as JSON would have it.
type object = map[string]any

// Check judges a manifest, which it does not change. The catalog may be nil.
func (c Cluster) Check(manifest object, catalog Catalog) (verdict Verdict) {
	items := Items(manifest)
	if items == nil {
		return c.checkObject(manifest, catalog)
	}
	for i, item := range items {
		if item == nil {
			continue
		}
		own := c.Check(item, catalog)
		verdict.Faults = append(verdict.Faults, beneath(own.Faults, lint.Path{}.Key("items").Index(i)...)...)
		verdict.Undefined = append(verdict.Undefined, own.Undefined...)
	}
	return verdict
}

// Items returns the objects of a list, with nil for an item that is none. It
// returns nil for a manifest that is no list.
func Items(manifest map[string]any) []map[string]any {
	kind, isListKind := strings.CutSuffix(text(manifest, "kind"), "List")
	if !isListKind || lint.ShapeOf(manifest["items"]) != lint.List {
		return nil
	}
	items := itemsOf(manifest["items"])
	for i, item := range items {
		// An item of a list such as a RoleList need not repeat its kind.
		if item != nil && kind != "" && item["kind"] == nil && item["apiVersion"] == nil {
			items[i] = with(with(item, "kind", kind), "apiVersion", manifest["apiVersion"])
		}
	}
	return items
}

func (c Cluster) checkObject(manifest object, catalog Catalog) (verdict Verdict) {
	for _, key := range []string{"kind", "apiVersion"} {
		if text(manifest, key) == "" {
			return Verdict{Faults: []Fault{
				{Stage: lint.Decoding, Field: lint.Path{}.Key(key), Code: lint.BadValue, Want: "set", Absent: true},
			}}
		}
	}
	kind := kindOf(manifest)
	switch unserved := c.unserved(kind); {
	case goTypes()[kind] != nil:
		verdict.Faults = slices.Concat(unserved, c.checkBuiltIn(manifest, kind))
	case len(unserved) > 0:
		verdict.Faults = unserved
	default:
		verdict = c.checkCustom(manifest, kind, catalog)
	}
	for i := range verdict.Faults {
		fault := &verdict.Faults[i]
		fault.Kind, fault.Name = kind.Kind, text(child(manifest, "metadata"), "name")
		c.excuseUngated(fault)
		if fault.Stage == lint.UnknownField || fault.Code == lint.Repeated {
			// A newer server than the linked one may well know the field.
			fault.Deploys = !c.ServerSide || c.Minor > linkedMinor && fault.Stage == lint.UnknownField
		}
	}
	verdict.Faults = blameMisspellings(verdict.Faults)
	// The server goes through maps in any order.
	slices.SortStableFunc(verdict.Faults, func(a, b Fault) int {
		return slices.CompareFunc(a.Field, b.Field, compareSteps)
	})
	return verdict
}

func compareSteps(a, b lint.Step) int { return cmp.Or(a.Index-b.Index, strings.Compare(a.Key, b.Key)) }
