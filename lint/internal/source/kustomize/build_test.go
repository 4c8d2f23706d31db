package kustomize

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// TestAgreesWithKustomize builds the folder "top" of each archive both ways.
func TestAgreesWithKustomize(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			checkout := unpack(t, name)
			result := Target{Path: "top"}.Build(checkout, checkout.Snapshot)
			var got []string
			for _, object := range result.Objects {
				if object.Doubt != nil {
					result.Problems = append(result.Problems, *object.Doubt)
				}
				got = append(got, essence(t, object.Data()))
				checkPlaces(t, object.Get("spec", "values"))
			}

			built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), "top")
			if err == nil {
				_, err = built.AsYaml()
			}
			if refused := strings.Contains(name, "refused"); (err != nil) != refused || (len(result.Problems) > 0) != refused {
				t.Fatalf("kustomize says %v, and helmvet %+v", err, result.Problems)
			}
			if err != nil {
				return
			}
			var want []string
			for _, resource := range built.Resources() {
				want = append(want, essence(t, resource))
			}
			slices.Sort(got)
			slices.Sort(want)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

// essence spells an object without its hashes and annotations.
func essence(t *testing.T, object any) string {
	t.Helper()
	spelt, err := json.Marshal(object)
	var fields map[string]map[string]any
	if _ = json.Unmarshal(spelt, &fields); err != nil { // This leaves out apiVersion and kind, which are no maps.
		t.Fatal(err)
	}
	delete(fields["metadata"], "annotations")
	spelt, _ = json.Marshal(fields)
	return regexp.MustCompile(`-[a-z0-9]{10}"`).ReplaceAllString(string(spelt), `-HASH"`)
}

// checkPlaces wants each scalar to be found where it is written, or at a replacement.
func checkPlaces(t *testing.T, values *manifest.Value) {
	t.Helper()
	values.Rewrite(func(path lint.Path, scalar *manifest.Value) *manifest.Value {
		if !scalar.Shape().IsScalar() {
			return scalar
		}
		if at := scalar.Place(); at.File == nil || !strings.Contains(at.String(), scalar.String()) && !strings.HasPrefix(at.String(), "source:") {
			t.Errorf("%s: %q is placed at %+v", path, scalar, at)
		}
		return scalar
	})
}

func unpack(t *testing.T, name string) *manifest.Checkout {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	repository := &source.Repository{Root: ".", Snapshot: workspace.New(nil), Ignored: func(string) bool { return false }}
	for _, file := range archive.Files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Name), 0o700), os.WriteFile(file.Name, file.Data, 0o600)); err != nil {
			t.Fatal(err)
		}
		repository.Files = append(repository.Files, file.Name)
	}
	slices.Sort(repository.Files)
	return manifest.Open(repository)
}
