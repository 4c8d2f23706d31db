package kube

import (
	"encoding/json"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/helmvet/helmvet/lint"
)

// patched returns what the deployer's request makes of a built-in object. The
// defaults of the old one stay: a Job that is given a parallelism keeps its one completion.
func (c Cluster) patched(old, manifest object) object {
	stored, err := legacyscheme.Scheme.New(kindOf(manifest))
	if err != nil || old["apiVersion"] != manifest["apiVersion"] {
		return manifest
	}
	send := sendPatch
	if c.ServerSide {
		send = sendApply
	}
	var result object
	if encoded, err := send(stored, old, manifest); err != nil || json.Unmarshal(encoded, &result) != nil {
		return manifest // Some item lacks the key that lists are merged by, or the schema lacks the kind.
	}
	return result
}

// sendPatch takes the steps of Helm 3 and kubectl: a three-way patch, by the merge keys of an empty object's type.
func sendPatch(stored runtime.Object, old, manifest object) ([]byte, error) {
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(old, stored); err != nil {
		return nil, err
	}
	legacyscheme.Scheme.Default(stored)
	keys, _ := strategicpatch.NewPatchMetaFromStruct(stored) // Every built-in type is a struct.
	patch, err := strategicpatch.CreateThreeWayMergePatch(toJSON(old), toJSON(manifest), toJSON(stored), keys, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(toJSON(stored), patch, stored)
}

// sendApply has the server's field manager apply both manifests to an empty object.
func sendApply(stored runtime.Object, old, manifest object) ([]byte, error) {
	s, kind := legacyscheme.Scheme, kindOf(manifest)
	manager, err := managedfields.NewDefaultFieldManager(
		applyconfigurations.NewTypeConverter(s), s, s, s, kind, kind.GroupVersion(), "", nil)
	stored.GetObjectKind().SetGroupVersionKind(kind)
	for _, applied := range []object{old, manifest} {
		if err == nil {
			stored, err = manager.Apply(stored, &unstructured.Unstructured{Object: applied}, "helm", true)
		}
	}
	return toJSON(stored), err
}

// DroppedPorts returns a list that the patch for an update leaves incomplete, or nil. A patch
// knows a port by its number alone, so it takes 53/UDP for 53/TCP.
func (c Cluster) DroppedPorts(old, manifest object) lint.Path {
	if c.ServerSide {
		return nil
	}
	patched := sync.OnceValue(func() object { return c.patched(old, manifest) })
	for at, ports := range (lint.Path{}).Walk(manifest) {
		if was, _ := at.In(old); at.Last().Key != "ports" || reflect.DeepEqual(was, ports) {
			continue
		}
		if left, _ := at.In(patched()); len(itemsOf(left)) < len(itemsOf(ports)) {
			return at
		}
	}
	return nil
}
