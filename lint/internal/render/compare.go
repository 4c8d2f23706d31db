package render

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// readable returns a manifest with a Secret's data decoded.
func (d *Document) readable() map[string]any {
	manifest := d.Manifest()
	if data, ok := manifest["data"].(map[string]any); ok && d.Kind() == "Secret" {
		for key, value := range data {
			encoded, _ := value.(string)
			if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
				data[key] = string(decoded)
			}
		}
	}
	return manifest
}

// SecretData returns the values that the rendered Secrets hold.
func (r *Result) SecretData() []string {
	if r.secretData != nil {
		return r.secretData
	}
	r.secretData = []string{}
	for _, document := range r.Documents {
		if document.Kind() != "Secret" {
			continue
		}
		manifest := document.readable()
		for _, field := range []string{"data", "stringData"} {
			entries, _ := manifest[field].(map[string]any)
			for _, value := range entries {
				if s, ok := value.(string); ok {
					r.secretData = append(r.secretData, s)
				}
			}
		}
	}
	return r.secretData
}

// Prints reports whether some manifest contains a text.
func (r *Result) Prints(s string) bool {
	// YAML may fold or escape the text, but leaves its words whole.
	var word string
	for _, candidate := range strings.FieldsFunc(s, func(char rune) bool {
		return char > unicode.MaxASCII || char <= ' ' || strings.ContainsRune(`"'\<>&`, char)
	}) {
		if len(candidate) > len(word) {
			word = candidate
		}
	}
	return slices.ContainsFunc(r.Documents, func(d *Document) bool {
		return strings.Contains(d.Content, word) && (strings.Contains(d.Content, s) || contains(d.Manifest(), s))
	}) || slices.ContainsFunc(r.SecretData(), func(data string) bool { return strings.Contains(data, s) })
}

func contains(value any, s string) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, s)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return contains(item, s) })
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), func(item any) bool { return contains(item, s) })
	}
	return false
}

// A Difference is a field that differs between two renders.
type Difference struct {
	lint.FieldChange
	// ID names the field in a way that no value can change.
	ID string
}

// Compare returns the fields that differ between two renders that both ran all templates.
func Compare(before, after *Result) []Difference {
	var found []Difference
	old, changed := before.byPlace(), after.byPlace()
	for _, place := range sortedUnion(old, changed) {
		a, b := old[place], changed[place]
		switch {
		case a == nil:
			found = append(found, Difference{lint.FieldChange{Object: b.Object(), After: b.readable()}, place})
		case b == nil:
			found = append(found, Difference{lint.FieldChange{Object: a.Object(), Before: a.readable()}, place})
		case a.Content != b.Content:
			compare(nil, a.readable(), b.readable(), func(field lint.Path, before, after any) {
				found = append(found, Difference{lint.FieldChange{Object: a.Object(), Field: field, Before: before, After: after}, place + field.String()})
			})
		}
	}
	for _, name := range sortedUnion(before.Files, after.Files) {
		if a, b := before.Files[name], after.Files[name]; helm.IsNotes(name) && a != b {
			found = append(found, Difference{lint.FieldChange{Object: "NOTES.txt", Before: a, After: b}, name})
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
