package kube_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/output/kube"
)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func parse(t *testing.T, content string) (manifest map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(content), &manifest); err != nil {
		t.Fatal(err)
	}
	return manifest
}

func validObjects(t *testing.T) (objects []map[string]any) {
	t.Helper()
	for document := range strings.SplitSeq(read(t, "testdata/objects.yaml"), "\n---") {
		objects = append(objects, parse(t, document))
	}
	return objects
}

func testCatalog(t *testing.T) kube.Catalog {
	t.Helper()
	crds := kube.CRDsIn(read(t, "testdata/crd.yaml"))
	return func(kind kube.Kind) []*kube.CRD { return kube.Defining(kind, crds) }
}

// A mutant is a valid object with one change.
type mutant struct {
	manifest map[string]any
	at       lint.Path
	value    any
}

func (m mutant) String() string {
	value, _ := json.Marshal(m.value) // It has come from YAML.
	return fmt.Sprintf("%s %s = %s", m.manifest["kind"], m.at, value)
}

var anyValues = []any{
	nil, true, "", "Some_word!", "1", "1Gi", 0.0, 3.0, -1.0, 1.5, 70000.0,
	[]any{},
	[]any{"x"},
	[]any{1.0},
	[]any{nil},
	map[string]any{},
	map[string]any{"Name": "x"},
	map[string]any{"name": 1.0},
}

// mutantsOf returns an object with each of its parts replaced, left out, renamed or repeated.
func mutantsOf(original map[string]any) (mutants []mutant) {
	for _, at := range paths(original, nil) {
		if key := at[0].Key; key == "kind" || key == "apiVersion" {
			continue
		}
		held, _ := at.In(original)
		for _, value := range slices.Concat(anyValues, slipsOf(held)) {
			mutants = append(mutants, mutant{values.With(original, at, value), at, value})
		}
	}
	return mutants
}

func slipsOf(value any) (slips []any) {
	switch value := value.(type) {
	case string:
		return []any{strings.ToLower(value), strings.ToUpper(value), "/" + value, "1" + value, value + ".a", value + " ", strings.Repeat(value, 64)}
	case []any:
		return []any{slices.Concat(value, value)}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			without := maps.Clone(value)
			delete(without, key)
			renamed := maps.Clone(without)
			renamed[key+" x"] = value[key]
			slips = append(slips, without, renamed)
		}
	}
	return slips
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
