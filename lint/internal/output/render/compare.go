package render

import (
	"maps"
	"slices"
	"strconv"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// A Difference is a field that differs between two renders.
type Difference struct {
	lint.FieldChange
	// ID names the field in a way that no value can change.
	ID string
	// Template is the one that prints the field. Document holds it before the
	// change, and is nil for an object that is new, and for notes.
	Template string
	Document *Document
}

// Compare returns the fields that differ between two renders that both ran all templates.
func Compare(before, after *Result) []Difference {
	var found []Difference
	old, changed := before.byPlace(), after.byPlace()
	for _, place := range sortedUnion(old, changed) {
		a, b := old[place], changed[place]
		switch {
		case a == nil:
			found = append(found, Difference{lint.FieldChange{Object: b.Object(), After: b.Readable()}, place, b.Template, nil})
		case b == nil:
			found = append(found, Difference{lint.FieldChange{Object: a.Object(), Before: a.Readable()}, place, a.Template, a})
		case a.Content != b.Content:
			compare(nil, a.Readable(), b.Readable(), func(field lint.Path, before, after any) {
				change := lint.FieldChange{Object: a.Object(), Field: field, Before: before, After: after}
				found = append(found, Difference{change, place + field.String(), a.Template, a})
			})
		}
	}
	for _, name := range sortedUnion(before.Files, after.Files) {
		if a, b := before.Files[name], after.Files[name]; helm.IsNotes(name) && a != b {
			found = append(found, Difference{lint.FieldChange{Object: "NOTES.txt", Before: a, After: b}, name, name, nil})
		}
	}
	return found
}

// byPlace indexes manifests by template, kind and number, since a name may be what changes.
func (r *Result) byPlace() map[string]*Document {
	documents, counts := map[string]*Document{}, map[string]int{}
	for _, d := range r.Documents {
		if place := d.Template + " " + d.Kind() + " "; d.Kind() != "" {
			documents[place+strconv.Itoa(counts[place])] = d
			counts[place]++
		}
	}
	return documents
}

func compare(field lint.Path, before, after any, differ func(field lint.Path, before, after any)) {
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case wasMap && isMap:
		for _, key := range sortedUnion(oldMap, newMap) {
			compare(field.Key(key), oldMap[key], newMap[key], differ)
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			compare(field.Index(i), oldList[i], newList[i], differ)
		}
	case wasMap || isMap || wasList || isList || before != after:
		differ(field, before, after)
	}
}

func sortedUnion[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
