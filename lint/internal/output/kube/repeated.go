package kube

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

// repeatedItems finds the items of a list that have the key of an earlier one,
// which server-side apply refuses.
//
// The schema that it goes by takes longer to load than most charts do to
// render. The tags of the Go types say the same, and a test compares the two.
func repeatedItems(list any, field reflect.StructField) (faults []Fault) {
	if field.Type.Kind() != reflect.Slice || !strings.Contains(field.Tag.Get("patchStrategy"), "merge") {
		return nil
	}
	key := field.Tag.Get("patchMergeKey")
	items, _ := list.([]any)
	seen := map[string]bool{}
	for i, item := range items {
		at, identity := lint.Path{}.Index(i), item
		entries, isMap := item.(object)
		if isMap {
			at, identity = at.Key(key), entries[key]
		}
		if !lint.ShapeOf(identity).IsScalar() || identity == "" {
			continue
		}
		subject := fmt.Sprint(identity)
		switch key {
		case "port", "containerPort":
			// A protocol that is there but empty is not the default yet.
			protocol, isGiven := entries["protocol"]
			if !isGiven {
				protocol = "TCP"
			}
			subject += fmt.Sprint("/", protocol)
		case "topologyKey":
			subject += " with " + text(entries, "whenUnsatisfiable")
		}
		if seen[subject] {
			faults = append(faults, Fault{
				Stage: lint.Validation, Field: at, Code: lint.Repeated, Want: unique, Subject: subject,
			})
		}
		seen[subject] = true
	}
	return faults
}
