package object_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint/internal/output/object"
)

// setOf makes a set of manifests that one template prints.
func setOf(t *testing.T, manifests ...string) *object.Set {
	t.Helper()
	var objects []*object.Object
	for _, content := range manifests {
		var manifest map[string]any
		if err := yaml.Unmarshal([]byte(content), &manifest); err != nil {
			t.Fatal(err)
		}
		objects = append(objects, &object.Object{
			ID: object.ID{Kind: "Pod", Name: object.NameOf(manifest)}, Content: content,
			Manifest: func() map[string]any { return manifest },
		})
	}
	return object.NewSet(objects)
}

func spell(differences []object.Difference) string {
	var lines []string
	for _, d := range object.WithoutNoise(differences) {
		switch {
		case d.Old == nil:
			lines = append(lines, "+"+d.New.Name)
		case d.New == nil:
			lines = append(lines, "-"+d.Old.Name)
		default:
			lines = append(lines, fmt.Sprintf("%s %s", d.Field, d.At))
		}
	}
	return strings.Join(lines, "; ")
}

func TestDiff(t *testing.T) {
	sum := func(digit string, length int) string { return strconv.Quote(strings.Repeat(digit, length)) }
	for name, c := range map[string]struct {
		before, after   []string
		byPlace, byName string
	}{
		"a rename": {
			[]string{"name: a"}, []string{"name: b"}, "name name", "-a; +b",
		},
		"an object before another": {
			[]string{"name: b"}, []string{"name: a", "name: b"}, "+a", "+a",
		},
		"a renamed item": {
			[]string{"env: [{name: A}]"}, []string{"env: [{name: B}]"}, "env[0].name env[A].name", "env[0] env[A]; env[0] env[B]",
		},
		"an item before another": {
			[]string{"env: [{name: B}]"}, []string{"env: [{name: A}, {name: B}]"}, "env[0] env[A]", "env[0] env[A]",
		},
		"the first label": {
			[]string{"a: b"}, []string{"{a: b, labels: {c: d}}"}, "labels.c labels.c", "labels.c labels.c",
		},
		"a checksum": {
			[]string{"annotations: {a: " + sum("1", 63) + "}"}, []string{"annotations: {a: " + sum("2", 63) + "}"}, "", "",
		},
		"a short checksum that is named": {
			[]string{"labels: {checksum: " + sum("1", 8) + "}"}, []string{"labels: {checksum: " + sum("2", 8) + "}"}, "", "",
		},
		"a commit": {
			[]string{"labels: {a: " + sum("1", 40) + "}"}, []string{"labels: {a: " + sum("2", 40) + "}"}, "labels.a labels.a", "labels.a labels.a",
		},
		"a key in hex": {
			[]string{"data: {a: " + sum("1", 64) + "}"}, []string{"data: {a: " + sum("2", 64) + "}"}, "data.a data.a", "data.a data.a",
		},
	} {
		before, after := setOf(t, c.before...), setOf(t, c.after...)
		for pairing, want := range map[object.Pairing]string{object.ByPlace: c.byPlace, object.ByName: c.byName} {
			if got := spell(object.Diff(before, after, pairing)); got != want {
				t.Errorf("%s, with pairing %d: got %q, want %q", name, pairing, got, want)
			}
		}
	}
}

func TestRandomWordDoesNotHideItsNeighbours(t *testing.T) {
	before, random := setOf(t, "args: [a, seed1]"), object.Fields{}
	random.Add(object.Diff(before, setOf(t, "args: [a, seed2]"), object.ByPlace)[0])
	for after, want := range map[string]bool{"args: [a, seed3]": true, "args: [b, seed3]": false} {
		if d := object.Diff(before, setOf(t, after), object.ByName)[0]; random.Covers(d.Old, d) != want {
			t.Errorf("%s: the difference is random: %t, want %t", after, !want, want)
		}
	}
}
