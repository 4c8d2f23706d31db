package kube_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

// gatesOf holds, by namespace, what decides which pods it admits.
var gatesOf = map[string]string{
	"baseline":   `{apiVersion: v1, kind: Namespace, metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}`,
	"restricted": `{apiVersion: v1, kind: Namespace, metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}}`,
	"limited": `{apiVersion: v1, kind: Namespace, metadata: {name: limited}}
{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, max: {memory: 2Gi}, default: {memory: 512Mi}, min: {cpu: 10m}, maxLimitRequestRatio: {memory: 8}}]}}`,
	"ruled": `{apiVersion: v1, kind: Namespace, metadata: {name: ruled, labels: {tier: prod}}}
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: tags}, spec: {matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}, matchConditions: [{name: own, expression: "!has(object.spec.hostNetwork)"}], variables: [{name: main, expression: "object.spec.containers[0]"}], validations: [{expression: "variables.main.imagePullPolicy != 'Always'"}, {expression: "quantity(variables.main.resources.requests.memory).isLessThan(quantity('1Gi'))"}]}}
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: tags}, spec: {policyName: tags, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}}}`,
}

func randomPod(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {%s containers: [{name: web, image: "web:%s",
		resources: {requests: {%s}, limits: {%s}},
		securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, seccompProfile: {type: %s}, capabilities: {drop: [ALL], add: [%s]}}}]}}`,
		pick("", "", "", "hostNetwork: true,", "volumes: [{name: a, nfs: {server: a, path: /a}}],"), pick("v1", "v1", "latest"),
		pick("", "memory: 128Mi", "memory: 1Gi", "memory: 256Mi, cpu: 1m"), pick("", "memory: 1Gi", "memory: 2Gi", "memory: 4Gi"),
		pick("RuntimeDefault", "RuntimeDefault", "Unconfined"), pick("", "", "NET_BIND_SERVICE", "CHOWN", "NET_ADMIN"))
}

func TestAdmissionIsThatOfARealServer(t *testing.T) {
	s, cluster := startServerWithCRD(t)
	var gates []kube.Gate
	byNamespace := map[string][]kube.Gate{}
	for namespace, manifests := range gatesOf {
		for line := range strings.Lines(manifests) {
			manifest := parse(t, line)
			collection := strings.Replace(s.CollectionOf(t, manifest), "/default/", "/"+namespace+"/", 1)
			if reply := s.Send(t, http.MethodPost, collection, manifest); !reply.IsTaken {
				t.Fatalf("%s is refused: %s", line, reply.Body)
			}
			if manifest["kind"] == "LimitRange" {
				byNamespace[namespace] = append(byNamespace[namespace], kube.GateOf(manifest))
			} else {
				gates = append(gates, kube.GateOf(manifest))
			}
		}
	}
	send := func(namespace string, pod map[string]any) string {
		return dryRun(t, s, "/api/v1/namespaces/"+namespace+"/pods", pod, false)
	}
	// The server compiles a policy some time after it has stored it.
	for denied := parse(t, `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}`); send("ruled", denied) == ""; {
		time.Sleep(100 * time.Millisecond)
	}

	random, refused := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	const pods = 150
	for range pods {
		written := randomPod(random)
		for namespace := range gatesOf {
			pod := parse(t, written)
			denials := cluster.Admission(namespace, append(byNamespace[namespace], gates...), nil).Denials(func() map[string]any { return pod })
			refusal := send(namespace, pod)
			if (refusal != "") != (len(denials) > 0) {
				t.Errorf("in %s, helmvet finds %v and the server says %q of %s", namespace, denials, refusal, written)
			}
			refused[namespace] += min(len(denials), 1)
		}
	}
	for namespace, count := range refused {
		if t.Logf("%s refuses %d of %d pods", namespace, count, pods); count == 0 || count == pods {
			t.Error("that tells nothing")
		}
	}
}
