package kube

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/helmvet/helmvet/lint"
)

// laxBeforeV1 holds the groups whose old versions had rules of their own, which are gone with them.
var laxBeforeV1 = []string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "certificates.k8s.io"}

func (c Cluster) checkBuiltIn(manifest object, kind schema.GroupVersionKind) []Fault {
	if kind.Kind == crdKind {
		manifest = withoutSchemas(manifest)
	}
	// The server drops the status, once it has decoded it.
	decoding := slices.DeleteFunc(decodingFaults(manifest, goTypes()[kind]), func(f Fault) bool {
		return f.Code == lint.Repeated && f.Field[0].Key == "status"
	})
	if failsToDecode(decoding) {
		return slices.DeleteFunc(decoding, func(f Fault) bool { return f.Stage == lint.Validation })
	}
	if strategies[kind.Kind] == nil || kind.Version != "v1" && slices.Contains(laxBeforeV1, kind.Group) {
		return decoding
	}
	refusals, warnings := validate(manifest, kind, c.Minor)
	c.excuseGated(refusals, manifest, kind)
	return addNew(addNew(refusals, decoding...), slices.DeleteFunc(warnings, func(warning Fault) bool {
		return c.Minor < firstDeprecating(warning) ||
			slices.ContainsFunc(decoding, func(f Fault) bool { return f.Field.Within(warning.Field) })
	})...)
}

// validate has the server of a version create a manifest that decodes.
func validate(manifest object, kind schema.GroupVersionKind, minor uint) (refusals, warnings []Fault) {
	var errs field.ErrorList
	var remarks []string
	emulate(minor, func() {
		decoded, err := decode(manifest)
		if err != nil {
			errs = field.ErrorList{field.Invalid(field.NewPath("spec"), nil, err.Error())}
			return
		}
		if service, ok := decoded.(*core.Service); ok {
			errs = prepareService(&service.Spec)
		}
		var refused field.ErrorList
		refused, remarks = create(decoded, kind, strategies[kind.Kind])
		errs = append(errs, refused...)
	})
	return faultsOf(errs, manifest), warningsOf(remarks, manifest)
}

// decode returns a built-in object with its defaults, in the server's own type.
func decode(manifest object) (runtime.Object, error) {
	return runtime.Decode(legacyscheme.Codecs.UniversalDecoder(), toJSON(manifest))
}

// prepareService does the part of the server's work on a Service that lies in
// its allocators of addresses and ports, and that is the same in every cluster.
func prepareService(spec *core.ServiceSpec) field.ErrorList {
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if spec.Type == core.ServiceTypeLoadBalancer && spec.ExternalTrafficPolicy == core.ServiceExternalTrafficPolicyLocal {
		const anyFreePort = 30000
		spec.HealthCheckNodePort = cmp.Or(spec.HealthCheckNodePort, anyFreePort)
	}
	isSingle := spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicySingleStack ||
		spec.IPFamilyPolicy == nil && (spec.ClusterIP != core.ClusterIPNone || len(spec.Selector) > 0)
	if spec.Type == core.ServiceTypeExternalName || !isSingle || len(spec.IPFamilies) != 2 && len(spec.ClusterIPs) != 2 {
		return nil
	}
	detail := fmt.Sprintf("must be %s or %s for two IP families", core.IPFamilyPolicyPreferDualStack,
		core.IPFamilyPolicyRequireDualStack)
	return field.ErrorList{field.Invalid(field.NewPath("spec", "ipFamilyPolicy"), spec.IPFamilyPolicy, detail)}
}
