package kube

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/helmvet/helmvet/lint"
)

// validate applies the API server's own checks of a type. Its code cannot be
// linked, so these are the few that users meet most, and that every supported
// version of Kubernetes has.
func (c *checker) validate(o object, goType reflect.Type) {
	c.validateCombinations(o, goType)
	switch reflect.Zero(reflect.PointerTo(goType)).Interface().(type) {
	case *metav1.ObjectMeta:
		c.labels(o, "labels")
		c.keys(o, "annotations", annotationKey)
	case *metav1.LabelSelector:
		c.labels(o, "matchLabels")
	case *corev1.ConfigMap:
		c.keys(o, "data", dataKey)
		c.keys(o, "binaryData", dataKey)
	case *corev1.Secret:
		c.keys(o, "data", dataKey)
		c.keys(o, "stringData", dataKey)
	case *corev1.PodSpec:
		c.labels(o, "nodeSelector")
		c.format(o, "serviceAccountName", subdomain)
		c.format(o, "priorityClassName", subdomain)
	case *corev1.Container:
		// A pod's template may have a blank one, for OpenShift's image trigger to fill in.
		if image := text(o, "image"); image != strings.TrimSpace(image) && !c.isInTemplate() {
			c.invalid("free of spaces at its ends", "image")
		}
		c.format(o, "name", dnsLabel)
	case *corev1.Volume:
		c.format(o, "name", dnsLabel)
	case *corev1.SecretEnvSource, *corev1.ConfigMapEnvSource:
		c.format(o, "name", subdomainPrefix)
	case *corev1.SecretKeySelector, *corev1.ConfigMapKeySelector:
		c.format(o, "name", subdomain)
	case *corev1.EnvVar:
		c.required(o, "name")
		if text(o, "value") != "" && o["valueFrom"] != nil {
			c.conflict("left out where value is set", "valueFrom")
		}
	case *corev1.VolumeMount:
		c.required(o, "name")
		c.required(o, "mountPath")
	case *corev1.ContainerPort:
		c.port(o, "containerPort", 1)
		c.port(o, "hostPort", 0)
		c.format(o, "name", portName)
	case *corev1.ServicePort:
		c.port(o, "port", 1)
		c.port(o, "targetPort", 0)
		c.port(o, "nodePort", 0)
		c.format(o, "name", dnsLabel)
	case *corev1.HTTPGetAction, *corev1.TCPSocketAction:
		c.port(o, "port", 1)
	case *corev1.SecretVolumeSource, *corev1.ConfigMapVolumeSource, *corev1.ProjectedVolumeSource, *corev1.DownwardAPIVolumeSource:
		c.fileMode(o, "defaultMode")
	case *corev1.KeyToPath:
		c.fileMode(o, "mode")
	case *corev1.Probe:
		c.atMostOne(o, "exec", "httpGet", "tcpSocket", "grpc")
	case *corev1.LifecycleHandler:
		c.atMostOne(o, "exec", "httpGet", "tcpSocket", "sleep")
	case *corev1.ResourceRequirements:
		c.resources(o)
	case *policyv1.PodDisruptionBudgetSpec:
		c.atMostOne(o, "minAvailable", "maxUnavailable")
	case *appsv1.DeploymentSpec, *appsv1.StatefulSetSpec:
		if replicas, _ := o["replicas"].(float64); replicas < 0 {
			c.invalid("0 or more", "replicas")
		}
	case *networkingv1.IngressRule:
		c.format(o, "host", host)
	case *networkingv1.HTTPIngressRuleValue:
		if paths, _ := o["paths"].([]any); len(paths) == 0 {
			c.add(Fault{Stage: lint.Validation, Want: "a list of at least one path", Absent: true}, "paths")
		}
	case *networkingv1.HTTPIngressPath:
		c.required(o, "pathType")
		if path := text(o, "path"); path != "" && path[0] != '/' {
			c.invalid("a path that starts with /", "path")
		}
	}
}

// isValidated reports whether the API server validates the field being looked
// at. It resets an object's status, and stores some templates unread.
func (c *checker) isValidated() bool {
	for i, step := range c.path {
		next := c.path[min(i+1, len(c.path)-1)]
		if step.Key == "status" && (i == 0 || c.path[i-1].IsIndex) ||
			step.Key == "volumeClaimTemplates" || step.Key == "jobTemplate" && next.Key == "metadata" {
			return false
		}
	}
	return true
}

func (c *checker) isInTemplate() bool {
	return slices.ContainsFunc(c.path, func(step lint.Step) bool { return step.Key == "template" })
}

const maxPort = 65535

func (c *checker) invalid(want string, field ...string) {
	c.add(Fault{Stage: lint.Validation, Want: want}, field...)
}

func (c *checker) conflict(want string, field ...string) {
	c.add(Fault{Stage: lint.Validation, Code: lint.Conflict, Want: want}, field...)
}

func (c *checker) invalidKey(want string, field ...string) {
	c.add(Fault{Stage: lint.Validation, Code: lint.BadKey, Want: want}, field...)
}

func (c *checker) required(o object, field string) {
	if o[field] == nil || o[field] == "" {
		c.add(Fault{Stage: lint.Validation, Want: "set", Absent: true}, field)
	}
}

func (c *checker) port(o object, field string, lowest float64) {
	if number, ok := o[field].(float64); ok && (number < lowest || number > maxPort) {
		c.invalid(fmt.Sprintf("a port from 1 to %d", maxPort), field)
	}
	c.format(o, field, namedPort)
}

func (c *checker) fileMode(o object, field string) {
	if mode, _ := o[field].(float64); mode < 0 || mode > 0o777 {
		c.invalid("a file mode from 0 to 0777 (511); an octal one needs its leading zero", field)
	}
}

// atMostOne faults every one of the fields if several are set, since any of
// them may be the one that the user added.
func (c *checker) atMostOne(o object, fields ...string) {
	set := slices.DeleteFunc(fields, func(field string) bool { return o[field] == nil })
	for i, field := range set {
		if len(set) > 1 {
			c.conflict("the only one of its kind, but "+set[(i+1)%len(set)]+" is set too", field)
		}
	}
}

func (c *checker) resources(o object) {
	requests, limits := child(o, "requests"), child(o, "limits")
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		request, requestErr := resource.ParseQuantity(fmt.Sprint(requests[name]))
		limit, limitErr := resource.ParseQuantity(fmt.Sprint(limits[name]))
		if requestErr == nil && limitErr == nil && request.Cmp(limit) > 0 {
			c.invalid("no more than its limit of "+limit.String(), "requests", name)
		}
	}
}

// enums holds the string types with a fixed set of values.
var enums = map[reflect.Type][]string{
	reflect.TypeFor[corev1.PullPolicy]():                    {"Always", "IfNotPresent", "Never"},
	reflect.TypeFor[corev1.RestartPolicy]():                 {"Always", "OnFailure", "Never"},
	reflect.TypeFor[corev1.DNSPolicy]():                     {"ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"},
	reflect.TypeFor[corev1.Protocol]():                      {"TCP", "UDP", "SCTP"},
	reflect.TypeFor[corev1.URIScheme]():                     {"HTTP", "HTTPS"},
	reflect.TypeFor[corev1.ServiceType]():                   {"ClusterIP", "NodePort", "LoadBalancer", "ExternalName"},
	reflect.TypeFor[corev1.ServiceAffinity]():               {"None", "ClientIP"},
	reflect.TypeFor[corev1.ServiceExternalTrafficPolicy]():  {"Cluster", "Local"},
	reflect.TypeFor[corev1.TaintEffect]():                   {"NoSchedule", "PreferNoSchedule", "NoExecute"},
	reflect.TypeFor[corev1.TolerationOperator]():            {"Equal", "Exists", "Lt", "Gt"},
	reflect.TypeFor[corev1.NodeSelectorOperator]():          {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"},
	reflect.TypeFor[corev1.UnsatisfiableConstraintAction](): {"DoNotSchedule", "ScheduleAnyway"},
	reflect.TypeFor[corev1.SeccompProfileType]():            {"RuntimeDefault", "Localhost", "Unconfined"},
	reflect.TypeFor[corev1.PersistentVolumeAccessMode]():    {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"},
	reflect.TypeFor[metav1.LabelSelectorOperator]():         {"In", "NotIn", "Exists", "DoesNotExist"},
	reflect.TypeFor[appsv1.DeploymentStrategyType]():        {"RollingUpdate", "Recreate"},
	reflect.TypeFor[appsv1.DaemonSetUpdateStrategyType]():   {"RollingUpdate", "OnDelete"},
	reflect.TypeFor[appsv1.PodManagementPolicyType]():       {"OrderedReady", "Parallel"},
	reflect.TypeFor[batchv1.ConcurrencyPolicy]():            {"Allow", "Forbid", "Replace"},
	reflect.TypeFor[networkingv1.PathType]():                {"Prefix", "Exact", "ImplementationSpecific"},
	reflect.TypeFor[networkingv1.PolicyType]():              {"Ingress", "Egress"},
}

// enum leaves the empty string alone, which most fields replace by a default.
func (c *checker) enum(value string, goType reflect.Type) {
	if known, ok := enums[goType]; ok && value != "" && !slices.Contains(known, value) {
		c.add(Fault{Stage: lint.Validation, Want: "one of " + strings.Join(known, ", "), Known: known})
	}
}
