package kube_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/kube"
	"github.com/helmvet/helmvet/lint/internal/values"
)

var manifests = []string{
	`
apiVersion: apps/v1
kind: Deployment
metadata: {name: a, labels: {app: a}, creationTimestamp: "2020-01-01T00:00:00Z", generation: 1}
spec:
  replicas: 1
  paused: false
  strategy: {rollingUpdate: {maxSurge: 25%}}
  template:
    spec:
      volumes: [{name: v, secret: {secretName: s, defaultMode: 256}}]
      containers:
        - name: a
          args: [x]
          env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]
          resources: {limits: {cpu: 1}}
          readinessProbe: {httpGet: {port: http}}
`,
	`{apiVersion: v1, kind: Secret, data: {k: eA==}, stringData: {k: x}}`,
	`{apiVersion: v1, kind: Service, spec: {selector: {app: a}, ports: [{port: 80, targetPort: 80}]}}`,
}

func parse(t *testing.T, content string) (manifest map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(content), &manifest); err != nil {
		t.Fatal(err)
	}
	return manifest
}

// paths returns the path of everything inside value.
func paths(value any, at lint.Path) (all []lint.Path) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = slices.Concat(all, []lint.Path{at.Key(key)}, paths(value[key], at.Key(key)))
		}
	case []any:
		for i, item := range value {
			all = slices.Concat(all, []lint.Path{at.Index(i)}, paths(item, at.Index(i)))
		}
	}
	return all
}

func TestFaultsAgreeWithTheStrictDecoder(t *testing.T) {
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	replacements := []any{
		nil, true, "", "word!", "1Gi", 1.0, -1.0, 1.5, 3e9, 1e30,
		[]any{},
		[]any{"x"},
		[]any{1.0},
		[]any{300.0},
		[]any{nil},
		map[string]any{},
		map[string]any{"Name": "x"},
		map[string]any{"name": 1.0},
	}
	for _, content := range manifests {
		original := parse(t, content)
		for _, path := range paths(original, nil) {
			if key := path[0].Key; key == "kind" || key == "apiVersion" {
				continue
			}
			for _, replacement := range replacements {
				mutated := values.With(original, path, replacement)
				encoded, err := json.Marshal(mutated)
				if err != nil {
					t.Fatal(err)
				}
				_, _, err = decoder.Decode(encoded, nil, nil)
				stages := map[lint.Stage]bool{}
				for _, fault := range kube.Check(mutated) {
					stages[fault.Stage] = true
				}
				onlyUnknown := runtime.IsStrictDecodingError(err)
				if stages[lint.Decoding] != (err != nil && !onlyUnknown) || !stages[lint.Decoding] && stages[lint.UnknownField] != onlyUnknown {
					t.Errorf("%s = %#v has faults at the stages %v, but the decoder says %v", path, replacement, stages, err)
				}
			}
		}
	}
}

func TestValidationRefusesOnlyWhatTheAPIDoes(t *testing.T) {
	for content, wantFaults := range map[string]int{
		`{apiVersion: v1, kind: Pod, spec: {containers: [{envFrom: [{secretRef: {name: a-}}]}]}}`:                  0,
		`{apiVersion: v1, kind: Pod, spec: {containers: [{envFrom: [{secretRef: {name: A}}]}]}}`:                   1,
		`{apiVersion: v1, kind: Pod, spec: {containers: [{livenessProbe: {exec: {}, sleep: {}}}]}}`:                0,
		`{apiVersion: v1, kind: Pod, spec: {containers: [{livenessProbe: {exec: {}, grpc: {}}}]}}`:                 2,
		`{apiVersion: v1, kind: Service, status: {loadBalancer: {ingress: [{ports: [{protocol: tcp}]}]}}}`:         0,
		`{apiVersion: v1, kind: Service, spec: {ports: [{port: 80, protocol: tcp}]}}`:                              1,
		`{apiVersion: apps/v1, kind: StatefulSet, spec: {volumeClaimTemplates: [{metadata: {labels: {a: b c}}}]}}`: 0,
		`{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {metadata: {labels: {a: b c}}}}}`:               0,
		`{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {labels: {status: b c}}}}}`:           1,
	} {
		faults := slices.DeleteFunc(kube.Check(parse(t, content)), func(f kube.Fault) bool { return f.Stage != lint.Validation })
		if len(faults) != wantFaults {
			t.Errorf("%s has the faults %v, want %d", content, faults, wantFaults)
		}
	}
}
