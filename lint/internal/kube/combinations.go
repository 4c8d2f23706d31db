package kube

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/helmvet/helmvet/lint"
)

// validateCombinations checks fields that are valid alone and not together.
// Maps merge with a chart's defaults, so users meet these when they change one
// field and another stays.
func (c *checker) validateCombinations(o object, goType reflect.Type) {
	switch reflect.Zero(reflect.PointerTo(goType)).Interface().(type) {
	case *appsv1.DeploymentStrategy, *appsv1.StatefulSetUpdateStrategy:
		if kind := text(o, "type"); (kind == "Recreate" || kind == "OnDelete") && o["rollingUpdate"] != nil {
			c.conflict("RollingUpdate as long as rollingUpdate is set", "type")
		}
	case *corev1.ServiceSpec:
		c.nodePorts(o)
	case *corev1.Volume:
		c.atMostOne(o, slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(key string) bool { return key == "name" || fieldsOf(goType)[key] == nil })...)
	case *corev1.Toleration:
		if text(o, "operator") == "Exists" && text(o, "value") != "" {
			c.invalid("left out when the operator is Exists", "value")
		}
	case *batchv1.JobSpec:
		if text(child(child(o, "template"), "spec"), "restartPolicy") == "Always" {
			c.invalid("OnFailure or Never in a job", "template", "spec", "restartPolicy")
		}
	case *appsv1.DeploymentSpec, *appsv1.StatefulSetSpec, *appsv1.DaemonSetSpec:
		selector, labels := child(child(o, "selector"), "matchLabels"), child(child(child(o, "template"), "metadata"), "labels")
		for _, key := range slices.Sorted(maps.Keys(selector)) {
			if labels[key] != nil && text(labels, key) != text(selector, key) {
				c.invalid("the same as in the selector", "template", "metadata", "labels", key)
			}
		}
	case *corev1.Container:
		for _, field := range []string{"limits", "requests"} {
			for _, name := range slices.Sorted(maps.Keys(child(child(o, "resources"), field))) {
				if !slices.Contains(containerResources, name) && !strings.Contains(name, "/") && !strings.HasPrefix(name, "hugepages-") {
					c.invalidKey("named cpu, memory, ephemeral-storage or hugepages-…, or with a domain and /", "resources", field, name)
				}
			}
		}
	}
}

var containerResources = []string{"cpu", "memory", "ephemeral-storage"}

func (c *checker) nodePorts(service object) {
	ports, _ := service["ports"].([]any)
	for i, port := range ports {
		fields, _ := port.(object)
		if number, _ := fields["nodePort"].(float64); number != 0 && slices.Contains([]string{"", "ClusterIP"}, text(service, "type")) {
			c.within(lint.Step{Key: "ports"}, func() {
				c.within(lint.Step{Index: i, IsIndex: true}, func() { c.invalid("left out unless the type is NodePort or LoadBalancer", "nodePort") })
			})
		}
	}
}
