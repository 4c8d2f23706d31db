package kube_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

var newest = kube.Cluster{Minor: helm.MinorOf(helm.KubeVersion)}

func has(verdict kube.Verdict, test func(kube.Fault) bool) bool {
	return slices.ContainsFunc(verdict.Faults, test)
}

func TestOwnStepsAgreeWithTheDecoderAndWithApply(t *testing.T) {
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	converter := applyconfigurations.NewTypeConverter(scheme.Scheme)
	for _, original := range validObjects(t) {
		kind := (&unstructured.Unstructured{Object: original}).GroupVersionKind()
		if !scheme.Scheme.Recognizes(kind) {
			continue
		}
		for _, m := range mutantsOf(original) {
			encoded, err := json.Marshal(m.manifest)
			if err != nil {
				t.Fatal(err)
			}
			_, _, err = decoder.Decode(encoded, nil, nil)
			verdict, onlyUnknown := newest.Check(m.manifest, nil), runtime.IsStrictDecodingError(err)
			fails := has(verdict, func(f kube.Fault) bool { return f.Stage == lint.Decoding })
			hasUnknown := has(verdict, func(f kube.Fault) bool { return f.Stage == lint.UnknownField })
			if fails != (err != nil && !onlyUnknown) || !fails && hasUnknown != onlyUnknown {
				t.Errorf("%s has the faults %+v, but the decoder says %v", m, verdict.Faults, err)
			}
			if has(verdict, func(f kube.Fault) bool { return f.Code == lint.Repeated }) {
				if _, err := converter.ObjectToTyped(&unstructured.Unstructured{Object: m.manifest}); err == nil {
					t.Errorf("%s repeats nothing for server-side apply", m)
				}
			}
		}
	}
}

func TestFaultsLieWhereTheManifestHasThem(t *testing.T) {
	const set = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, %s,
		template: {metadata: {labels: {a: b}, annotations: {%s}}, spec: {volumes: [%s], containers: [{name: a, image: a, %s}]}}}}`
	const claim = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]"
	good := fmt.Sprintf(claim, "1Gi")
	for content, want := range map[string]string{
		fmt.Sprintf(set, good, "", "{name: a}, {name: B}", "volumeMounts: [{name: B, mountPath: /b}]"):                          "spec.template.spec.volumes[1].name",
		fmt.Sprintf(set, good, "", "", "volumeMounts: [{name: data, mountPath: /a}, {name: data, mountPath: /b, subPath: /b}]"): "spec.template.spec.containers[0].volumeMounts[1].subPath",
		fmt.Sprintf(set, good, "", "", "resources: {limits: {cpu: 1, memory: 1Mi}, requests: {cpu: 1, memory: 1024Mi}}"):        "spec.template.spec.containers[0].resources.requests.memory",
		fmt.Sprintf(set, good, "a/b/c: d", "", ""):                       "spec.template.metadata.annotations.a/b/c",
		fmt.Sprintf(set, fmt.Sprintf(claim, "0Gi"), "", "", ""):          "spec.volumeClaimTemplates[0].spec.resources.requests.storage",
		fmt.Sprintf(set, "updateStrategy: {type: ondelete}", "", "", ""): "spec.updateStrategy.type",

		`{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: none, ports: [{port: 1}]}}`:                                          "spec.clusterIP",
		`{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1], ports: [{port: 1}]}}`: "spec.loadBalancerSourceRanges[0]",
		`{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: eA==}, stringData: {b/c: x}}`:                                                 "stringData.b/c",
		`{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b, c: d e}}}]}`:                      "items[0].metadata.labels.c",
		`{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}, {metadata: {name: B}}]}`:                                               "items[1].metadata.name",
		`{apiVersion: example.com/v1, kind: Backup, metadata: {name: a}, spec: {every: 1h, labels: {a.b: 1}}}`:                                       `spec.labels.a\.b`,
		`{apiVersion: example.org/v1, kind: Other, metadata: {name: A}}`:                                                                             "metadata.name",
		strings.Replace(read(t, "testdata/crd.yaml"), "scope: Namespaced", "scope: namespaced", 1):                                                   "spec.scope",
	} {
		if faults := newest.Check(parse(t, content), testCatalog(t)).Faults; len(faults) != 1 || faults[0].Field.String() != want {
			t.Errorf("%s has the faults %+v, want one at %s", content, faults, want)
		}
	}
}

func TestABrokenCRDCausesNoPanicAndNoBlame(t *testing.T) {
	objects := validObjects(t)
	backup := objects[len(objects)-1]
	for _, m := range mutantsOf(parse(t, read(t, "testdata/crd.yaml"))) {
		encoded, err := json.Marshal(m.manifest)
		if err != nil {
			t.Fatal(err)
		}
		verdict := newest.Check(backup, func(kind kube.Kind) []*kube.CRD { return kube.Defining(kind, kube.CRDsIn(string(encoded))) })
		if m.at.Last().Key == "rule" && refuses(verdict) && m.value != "" && m.value != nil {
			t.Errorf("with %s, a valid object gets %+v", m, verdict.Faults)
		}
	}
}

func TestValidObjectsStayAsTheyAre(t *testing.T) {
	for i, manifest := range validObjects(t) {
		if verdict := newest.Check(manifest, testCatalog(t)); refuses(verdict) || len(verdict.Undefined) > 0 {
			t.Errorf("the %s gets %+v", manifest["kind"], verdict)
		}
		if !helm.Equal(manifest, validObjects(t)[i]) {
			t.Errorf("the check has changed the %s", manifest["kind"])
		}
	}
}

func TestOfAPodOnlyTheImageCanChange(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {restartPolicy: %s, containers: [{name: a, image: %s}]}}`
	old := parse(t, fmt.Sprintf(pod, "Always", "a"))
	if refusals := newest.CheckUpdate(old, parse(t, fmt.Sprintf(pod, "Always", "b")), nil); len(refusals) > 0 {
		t.Errorf("another image gets %+v", refusals)
	}
	refusals := newest.CheckUpdate(old, parse(t, fmt.Sprintf(pod, "Never", "a")), nil)
	if len(refusals) != 1 || refusals[0].Field.String() != "spec" {
		t.Errorf("another restart policy gets %+v", refusals)
	}
}
