package kube

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/core"
)

// A Refusal is a field that the server lets an object have, but not change to.
// Its Cause is empty for a field that cannot change at all, and repeats no value.
type Refusal = Fault

// CheckUpdate judges the update of an object from one manifest to another, which
// it does not change. What the second has wrong by itself is left to [Cluster.Check].
func (c Cluster) CheckUpdate(old, manifest object, catalog Catalog) (refusals []Refusal) {
	kind := kindOf(manifest)
	if kind.Kind == crdKind {
		old, manifest = withoutSchemas(old), withoutSchemas(manifest)
	}
	if goTypes()[kind] != nil {
		emulate(c.Minor, func() { refusals = updater{c, kind, strategies[kind.Kind], decode}.refusals(old, manifest) })
		return refusals
	}
	if old["apiVersion"] != manifest["apiVersion"] {
		return nil
	}
	var each [][]Refusal
	for _, crd := range catalog.of(kind) {
		if !strings.Contains(crd.Content, "oldSelf") {
			return nil // Only a rule that looks at that can tell an update from a new object.
		}
		emulate(c.Minor, func() {
			if s, err := crd.schemaOf(kind); err == nil {
				each = append(each, updater{c, kind, s.strategy, func(manifest object) (runtime.Object, error) {
					decoded, _, _ := s.decode(manifest)
					return decoded, nil
				}}.refusals(old, manifest))
			}
		})
	}
	return agreed(each)
}

// An updater is the server's code for one kind.
type updater struct {
	Cluster
	kind     schema.GroupVersionKind
	strategy rest.RESTCreateStrategy
	decode   func(object) (runtime.Object, error)
}

func (u updater) refusals(old, manifest object) (refusals []Refusal) {
	for _, err := range u.update(old, manifest) {
		r := Refusal{Field: locate(manifest, ownField.Replace(err.Field), nil), Cause: causeOf(err)}
		_, wasGiven := r.Field.In(old)
		if _, isGiven := r.Field.In(manifest); u.ServerSide && !isGiven && !wasGiven {
			r.IsOfApply, r.Cause = true, plain(err.Detail)
		}
		refusals = addNew(refusals, r)
	}
	return refusals
}

// ownField spells the fields that the server derives as those which a manifest has.
var ownField = strings.NewReplacer("spec.clusterIPs[0]", "spec.clusterIP", "status.storedVersions[0]", "spec.versions")

func causeOf(err *field.Error) string {
	switch cause := plain(err.Detail); {
	case strings.HasPrefix(err.Field, "status.storedVersions"):
		return "the version in which objects are stored has to stay"
	case strings.Contains(cause, "less than"):
		return "it cannot shrink"
	case strings.Contains(cause, "immutable") || strings.Contains(cause, "change") ||
		strings.Contains(cause, "forbidden") || err.Type == field.ErrorTypeForbidden:
		return ""
	default:
		return cause
	}
}

// update takes the steps of [rest.BeforeUpdate]. Creating both objects first
// gives them the same of what the server generates, such as a Job's selector.
func (u updater) update(old, manifest object) field.ErrorList {
	strategy, canUpdate := u.strategy.(rest.RESTUpdateStrategy)
	stored, oldErr := u.decode(old)
	sent, err := u.decode(u.patched(old, manifest))
	alone, aloneErr := u.decode(manifest)
	if !canUpdate || errors.Join(oldErr, err, aloneErr) != nil || reflect.TypeOf(stored) != reflect.TypeOf(sent) {
		return nil
	}
	allocate(stored, sent)
	create(stored, u.kind, u.strategy)
	asNew, _ := create(sent, u.kind, u.strategy)
	if _, isService := alone.(*core.Service); !isService { // Its allocators drop what the new type cannot have.
		asNew, _ = create(alone, u.kind, u.strategy)
	}
	settle(stored)

	storedMetadata, _ := meta.Accessor(stored) // Every kind with a strategy has some.
	metadata, _ := meta.Accessor(sent)
	storedMetadata.SetResourceVersion("1")
	storedMetadata.SetNamespace(metadata.GetNamespace())
	metadata.SetResourceVersion("1")
	ctx := requestTo("update", u.kind, metadata.GetNamespace())
	strategy.PrepareForUpdate(ctx, sent, stored)
	return slices.DeleteFunc(rest.ValidateUpdate(ctx, sent, stored, strategy), func(err *field.Error) bool {
		return err.Type == field.ErrorTypeInternal ||
			slices.ContainsFunc(asNew, func(other *field.Error) bool {
				return other.Field == err.Field && other.Detail == err.Detail
			})
	})
}

// allocate gives two states of an object what the cluster chooses for it. Where
// only the second names that, it is taken to be just what the cluster chose.
func allocate(stored, sent runtime.Object) {
	switch old := stored.(type) {
	case *core.Service:
		if service, ok := sent.(*core.Service); ok {
			allocateService(&old.Spec, &service.Spec)
		}
	case *core.PersistentVolumeClaim:
		if claim, ok := sent.(*core.PersistentVolumeClaim); ok && old.Spec.VolumeName == "" {
			old.Spec.VolumeName = cmp.Or(claim.Spec.VolumeName, "bound")
			claim.Spec.VolumeName = old.Spec.VolumeName
		}
	}
}

func allocateService(old, spec *core.ServiceSpec) {
	old.HealthCheckNodePort = cmp.Or(old.HealthCheckNodePort, spec.HealthCheckNodePort)
	if spec.Type == old.Type && spec.ExternalTrafficPolicy == old.ExternalTrafficPolicy {
		spec.HealthCheckNodePort = cmp.Or(spec.HealthCheckNodePort, old.HealthCheckNodePort)
	}
	prepareService(old)
	prepareService(spec)
	if old.Type == core.ServiceTypeExternalName || spec.Type == core.ServiceTypeExternalName {
		return
	}
	if old.ClusterIP == "" && spec.ClusterIP != core.ClusterIPNone {
		old.ClusterIP, old.ClusterIPs = spec.ClusterIP, spec.ClusterIPs
	}
	if old.ClusterIP == "" && spec.ClusterIP == core.ClusterIPNone {
		const anyFreeAddress = "10.0.0.10"
		old.ClusterIP, old.ClusterIPs = anyFreeAddress, []string{anyFreeAddress}
	}
	if spec.ClusterIP == "" {
		spec.ClusterIP, spec.ClusterIPs = old.ClusterIP, old.ClusterIPs
	}
	if len(old.IPFamilies) == 0 {
		old.IPFamilies = spec.IPFamilies
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = old.IPFamilies
	}
}

// settle gives a new object the status that the cluster's controllers soon do.
func settle(stored runtime.Object) {
	switch stored := stored.(type) {
	case *core.PersistentVolumeClaim:
		stored.Status.Phase, stored.Status.Capacity = core.ClaimBound, stored.Spec.Resources.Requests
	case *apiextensions.CustomResourceDefinition:
		stored.Status.AcceptedNames = stored.Spec.Names
		stored.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{
			{Type: apiextensions.Established, Status: apiextensions.ConditionTrue},
		}
	}
}
