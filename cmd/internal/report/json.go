package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

type jsonSummary struct {
	Checked   int `json:"checked"`
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`

	Unchanged       int      `json:"unchanged,omitempty"`
	Old             int      `json:"old_findings,omitempty"`
	KindsWithoutCRD []string `json:"kinds_without_crd,omitempty"`
	UnreadFiles     int      `json:"unread_files,omitempty"`
}

// A jsonFinding names its first release, and has a list of them only if there are several.
type jsonFinding struct {
	lint.Finding
	Release string `json:"release,omitempty"`
}

func newJSONFinding(f lint.Finding) jsonFinding {
	finding := jsonFinding{Finding: f, Release: cmp.Or(f.Releases...)}
	if len(f.Releases) == 1 {
		finding.Releases = nil
	}
	return finding
}

func printJSON(out *bytes.Buffer, r *Report) {
	JSON(out, struct {
		Findings []jsonFinding `json:"findings"`
		Summary  jsonSummary   `json:"summary"`
	}{convert(r.Findings, newJSONFinding), jsonSummary{
		r.Checked, r.Unchecked, r.count(lint.Error), r.count(lint.Warning), r.Unchanged, r.Old, r.KindsWithoutCRD,
		r.UnreadFiles,
	}})
}

// ChangesJSON prints changes as JSON.
func ChangesJSON(out *bytes.Buffer, changes *check.Changes) {
	JSON(out, struct {
		*check.Changes
		Findings []jsonFinding `json:"findings"`
	}{changes, convert(changes.Findings, newJSONFinding)})
}

// JSON prints a struct after the version, which changes when a field is removed or changes its meaning.
func JSON[Document any](out *bytes.Buffer, document Document) {
	var fields bytes.Buffer
	encodeJSON(&fields, document)
	out.WriteString("{\n  \"version\": 1," + strings.TrimPrefix(fields.String(), "{"))
}

// fillLists makes each nil slice within a value an empty one, since a script expects [] and not null.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		fillLists(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillLists(field)
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}

// convert maps a slice.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

// encodeJSON prints a document, with escapes for the characters that JSON
// allows but a terminal would obey or hide.
func encodeJSON[Document any](out *bytes.Buffer, document Document) {
	fillLists(reflect.ValueOf(&document))
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		panic(err) // The documents hold only strings, integers and booleans.
	}
	for _, r := range encoded.String() {
		if r == '\n' || !display.IsHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
}
