package kube

import (
	"context"
	"maps"
	"reflect"
	"sync"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/kubernetes/scheme"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
	apiregistration "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install" // These add each group's defaults and conversions to legacyscheme.
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/extensions/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	"k8s.io/kubernetes/pkg/capabilities"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
)

func init() {
	apiextensions.Install(legacyscheme.Scheme)
	apiregistration.Install(legacyscheme.Scheme)
	klog.SetLogger(klog.Logger{}) // Some checks also write to the server's log.
	// Every usual installer starts the server with --allow-privileged.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
}

// strategies holds the server's code for creating each built-in kind that a
// chart may render. The others, such as Node and Event, are only decoded.
var strategies = map[string]rest.RESTCreateStrategy{
	"MutatingAdmissionPolicy":          mutatingadmissionpolicy.NewStrategy(nil, nil),
	"MutatingAdmissionPolicyBinding":   mutatingadmissionpolicybinding.NewStrategy(nil, nil, nil),
	"MutatingWebhookConfiguration":     mutatingwebhookconfiguration.Strategy,
	"ValidatingAdmissionPolicy":        validatingadmissionpolicy.NewStrategy(nil, nil),
	"ValidatingAdmissionPolicyBinding": validatingadmissionpolicybinding.NewStrategy(nil, nil, nil),
	"ValidatingWebhookConfiguration":   validatingwebhookconfiguration.Strategy,
	"DaemonSet":                        daemonset.Strategy,
	"Deployment":                       deployment.Strategy,
	"ReplicaSet":                       replicaset.Strategy,
	"StatefulSet":                      statefulset.Strategy,
	"HorizontalPodAutoscaler":          horizontalpodautoscaler.Strategy,
	"CronJob":                          cronjob.Strategy,
	"Job":                              job.Strategy,
	"CertificateSigningRequest":        certificates.Strategy,
	"ClusterTrustBundle":               clustertrustbundle.Strategy,
	"Lease":                            lease.Strategy,
	"ConfigMap":                        configmap.Strategy,
	"Endpoints":                        endpoint.Strategy,
	"LimitRange":                       limitrange.Strategy,
	"Namespace":                        namespace.Strategy,
	"PersistentVolume":                 persistentvolume.Strategy,
	"PersistentVolumeClaim":            persistentvolumeclaim.Strategy,
	"Pod":                              pod.Strategy,
	"PodTemplate":                      podtemplate.Strategy,
	"ReplicationController":            replicationcontroller.Strategy,
	"ResourceQuota":                    resourcequota.Strategy,
	"Secret":                           secret.Strategy,
	"Service":                          service.Strategy,
	"ServiceAccount":                   serviceaccount.Strategy,
	"EndpointSlice":                    endpointslice.Strategy,
	"FlowSchema":                       flowschema.Strategy,
	"PriorityLevelConfiguration":       prioritylevelconfiguration.Strategy,
	"Ingress":                          ingress.Strategy,
	"IngressClass":                     ingressclass.Strategy,
	"NetworkPolicy":                    networkpolicy.Strategy,
	"ServiceCIDR":                      servicecidr.Strategy,
	"RuntimeClass":                     runtimeclass.Strategy,
	"PodDisruptionBudget":              poddisruptionbudget.Strategy,
	"ClusterRole":                      clusterrole.Strategy,
	"ClusterRoleBinding":               clusterrolebinding.Strategy,
	"Role":                             role.Strategy,
	"RoleBinding":                      rolebinding.Strategy,
	"DeviceClass":                      deviceclass.Strategy,
	"ResourceClaim":                    resourceclaim.NewStrategy(adminNamespaces{}, nil),
	"ResourceClaimTemplate":            resourceclaimtemplate.NewStrategy(adminNamespaces{}),
	"PriorityClass":                    priorityclass.Strategy,
	"CSIDriver":                        csidriver.Strategy,
	"StorageClass":                     storageclass.Strategy,
	"VolumeAttributesClass":            volumeattributesclass.Strategy,
	"APIService":                       apiservice.NewStrategy(legacyscheme.Scheme),
	crdKind:                            customresourcedefinition.NewStrategy(legacyscheme.Scheme),
}

// adminNamespaces answers the one question that a strategy has for the cluster:
// whether a namespace may claim devices as an administrator.
type adminNamespaces struct{ coreclient.NamespaceInterface }

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}},
	}, nil
}

// goTypes returns the Go type of every built-in kind in every version.
var goTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	types := maps.Clone(scheme.Scheme.AllKnownTypes())
	maps.Copy(types, legacyscheme.Scheme.AllKnownTypes())
	maps.DeleteFunc(types, func(kind schema.GroupVersionKind, goType reflect.Type) bool {
		return kind.Version == runtime.APIVersionInternal ||
			!reflect.PointerTo(goType).Implements(reflect.TypeFor[metav1.Object]())
	})
	return types
})

// IsClusterWide reports whether a built-in kind lies in no namespace.
func IsClusterWide(kind string) bool {
	return strategies[kind] != nil && !strategies[kind].NamespaceScoped()
}
