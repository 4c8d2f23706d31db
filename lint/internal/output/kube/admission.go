package kube

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	security "k8s.io/pod-security-admission/api"
	checks "k8s.io/pod-security-admission/policy"
)

// A Gate is an object that decides which others the server admits. It is safe for concurrent use.
type Gate = runtime.Object

var gateKinds = []string{"Namespace", "LimitRange", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}

// GateOf returns the gate that a manifest is, or nil.
func GateOf(manifest map[string]any) Gate {
	if !slices.Contains(gateKinds, text(manifest, "kind")) {
		return nil
	}
	decoded, err := runtime.Decode(legacyscheme.Codecs.UniversalDeserializer(), toJSON(manifest))
	if err != nil {
		return nil // The server would not have it.
	}
	legacyscheme.Scheme.Default(decoded)
	if given, isPolicy := decoded.(*admissionv1.ValidatingAdmissionPolicy); isPolicy {
		return &policy{given, sync.OnceValue(func() validating.Validator { return compilePolicy(given) })}
	}
	return decoded
}

// An Admission judges the new objects of one namespace.
type Admission struct {
	minor     uint
	namespace *corev1.Namespace
	limits    []*corev1.LimitRange
	policies  []*policy
	bindings  []*binding
	find      Finder
}

// A Finder returns the manifest of an object in the cluster, such as a policy's parameters, or nil.
type Finder func(kind, namespace, name string) map[string]any

// Admission returns that of a namespace, given its own gates and those of the cluster.
func (c Cluster) Admission(namespace string, gates []Gate, find Finder) *Admission {
	a := &Admission{minor: c.Minor, find: find, namespace: &corev1.Namespace{}}
	a.namespace.Name = namespace
	legacyscheme.Scheme.Default(a.namespace)
	for _, gate := range gates {
		switch given := gate.(type) {
		case *corev1.Namespace:
			if given.Name == namespace {
				a.namespace = given
			}
		case *corev1.LimitRange:
			a.limits = append(a.limits, given)
		case *policy:
			a.policies = append(a.policies, given)
		case *binding:
			a.bindings = append(a.bindings, given)
		}
	}
	return a
}

// A Denial is one reason for which the server does not admit an object, or what a controller makes of it.
type Denial struct {
	// By names the gate, as in "the LimitRange small".
	By, Reason string
	// Made is pods or claims, or empty if the object itself is denied.
	Made string
}

// Denials returns those of a manifest, which is asked for only if there is a gate for it to pass.
func (a *Admission) Denials(read func() map[string]any) (denials []Denial) {
	if len(a.limits)+len(a.bindings) == 0 && a.namespace.Labels[security.EnforceLevelLabel] == "" {
		return nil
	}
	manifest := read()
	add := func(made, kind string, template object) {
		own := with(with(template, "apiVersion", "v1"), "kind", kind)
		own["metadata"] = with(child(template, "metadata"), "name", text(child(manifest, "metadata"), "name"))
		denials = append(denials, a.admit(own, made)...)
	}
	emulate(a.minor, func() {
		denials = a.admit(manifest, "")
		if CustomGroup(text(manifest, "apiVersion")) != "" {
			return // Its operator may make anything of a template.
		}
		spec := child(manifest, "spec")
		if job := child(spec, "jobTemplate"); job != nil {
			spec = child(job, "spec")
		}
		if template := child(spec, "template"); template != nil {
			add("pods", "Pod", template)
		}
		for _, template := range itemsOf(spec["volumeClaimTemplates"]) {
			add("claims", "PersistentVolumeClaim", template)
		}
	})
	return denials
}

// admit takes a manifest through the gates in the server's order. Unlike the server, it goes on after a denial.
func (a *Admission) admit(manifest object, made string) (denials []Denial) {
	deny := func(by, reason string) { denials = append(denials, Denial{by, reason, made}) }
	kind := kindOf(manifest)
	if !IsClusterWide(kind.Kind) {
		manifest = with(manifest, "metadata", with(child(manifest, "metadata"), "namespace", a.namespace.Name))
	}
	var versioned runtime.Object = &unstructured.Unstructured{Object: withIntegers(manifest)}
	if goTypes()[kind] != nil {
		decoded, err := decode(manifest)
		if err != nil {
			return nil // That is a fault of its own.
		}
		a.applyLimits(decoded, kind, deny)
		if versioned, err = legacyscheme.Scheme.ConvertToVersion(decoded, kind.GroupVersion()); err != nil {
			return nil
		}
	}
	if pod, isPod := versioned.(*corev1.Pod); isPod {
		a.checkSecurity(pod, deny)
	}
	for _, b := range a.bindings {
		for _, p := range a.policies {
			for _, reason := range p.denials(a, b, versioned, kind) {
				deny("the ValidatingAdmissionPolicy "+p.Name, reason)
			}
		}
	}
	return denials
}

// applyLimits gives an object the defaults of the LimitRanges, and then checks their bounds.
func (a *Admission) applyLimits(decoded runtime.Object, kind schema.GroupVersionKind, deny func(by, reason string)) {
	ranger := &limitranger.DefaultLimitRangerActions{}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	for _, limits := range a.limits {
		_ = ranger.MutateLimit(limits, resource.Resource, decoded) // It never fails.
	}
	for _, limits := range a.limits {
		err := ranger.ValidateLimit(limits, resource.Resource, decoded)
		if all, isOver := errors.AsType[utilerrors.Aggregate](err); isOver {
			for _, reason := range all.Errors() {
				deny("the LimitRange "+limits.Name, reason.Error())
			}
		}
	}
	if kind.Kind != "Pod" || len(a.limits) == 0 {
		return
	}
	// A request may lie above the limit that was filled in.
	errs, _ := create(decoded.DeepCopyObject(), kind, strategies[kind.Kind])
	for _, err := range errs {
		if strings.HasSuffix(err.Field, ".resources.requests") {
			reason := fmt.Sprintf("the request %v %s", err.BadValue, err.Detail)
			deny("the default limit of the LimitRange "+a.limits[0].Name, reason)
		}
	}
}

func (a *Admission) checkSecurity(pod *corev1.Pod, deny func(by, reason string)) {
	open := security.LevelVersion{Level: security.LevelPrivileged, Version: security.LatestVersion()}
	// The server takes a label that does not parse for restricted, and so does this.
	levels, _ := security.PolicyToEvaluate(a.namespace.Labels, security.Policy{Enforce: open, Audit: open, Warn: open})
	version := security.MajorMinorVersion(1, int(a.minor))
	evaluator, _ := checks.NewEvaluator(checks.DefaultChecks(), &version) // Its own checks are valid.
	for _, result := range evaluator.EvaluatePod(levels.Enforce, &pod.ObjectMeta, &pod.Spec) {
		if !result.Allowed {
			by := fmt.Sprintf("the Pod Security level %s of the namespace %s", levels.Enforce.Level, a.namespace.Name)
			deny(by, strings.TrimSuffix(result.ForbiddenReason+": "+result.ForbiddenDetail, ": "))
		}
	}
}
