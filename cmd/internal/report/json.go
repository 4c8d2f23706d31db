package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
)

// jsonVersion changes when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Summary  jsonSummary   `json:"summary"`
}

type jsonSummary struct {
	Checked   int `json:"checked"`
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`

	Unchanged       int      `json:"unchanged,omitempty"`
	Old             int      `json:"old_findings,omitempty"`
	KindsWithoutCRD []string `json:"kinds_without_crd,omitempty"`
}

type jsonFinding struct {
	Rule     string        `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"`
	Help     string        `json:"help,omitempty"`
	Release  string        `json:"release,omitempty"`
	Releases []string      `json:"releases,omitempty"`
	Key      string        `json:"key,omitempty"`
	Location jsonLocation  `json:"location,omitzero"`
	Template jsonTemplate  `json:"template,omitzero"`
	HelmSays string        `json:"helm_says,omitempty"`
	Related  []jsonRelated `json:"related"`
	Fix      *jsonFix      `json:"fix,omitempty"`
}

type jsonLocation struct {
	File      string `json:"file,omitempty"`
	Argument  *int   `json:"argument,omitempty"`
	Flag      string `json:"flag,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
}

type jsonTemplate struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

type jsonRelated struct {
	Message  string       `json:"message"`
	Key      string       `json:"key,omitempty"`
	Location jsonLocation `json:"location,omitzero"`
}

type jsonFix struct {
	Title     string            `json:"title"`
	Safe      bool              `json:"safe"`
	Edits     []jsonEdit        `json:"edits,omitempty"`
	Arguments *jsonArgumentEdit `json:"arguments,omitempty"`
}

type jsonEdit struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

type jsonArgumentEdit struct {
	Start int      `json:"start"`
	End   int      `json:"end"`
	With  []string `json:"with"`
}

func printJSON(out *bytes.Buffer, r *Report) {
	encodeJSON(out, jsonReport{
		Version:  jsonVersion,
		Findings: convert(r.Findings, newJSONFinding),
		Summary: jsonSummary{
			r.Checked, r.Unchecked, r.count(lint.Error), r.count(lint.Warning), r.Unchanged, r.Old, r.KindsWithoutCRD,
		},
	})
}

func newJSONFinding(f lint.Finding) jsonFinding {
	finding := jsonFinding{
		Rule: f.Rule, Severity: f.Severity, Message: f.Message, Help: f.Help, Key: f.Key,
		Location: newJSONLocation(f.Location), HelmSays: f.HelmSays,
		Related: convert(f.Related, func(r lint.Related) jsonRelated {
			return jsonRelated{r.Message, r.Key, newJSONLocation(r.Location)}
		}),
	}
	if len(f.Releases) > 0 {
		finding.Release = f.Releases[0]
	}
	if len(f.Releases) > 1 {
		finding.Releases = f.Releases
	}
	if f.Template != nil {
		finding.Template = jsonTemplate{f.Template.File, f.Template.Line}
	}
	if f.Fix != nil {
		finding.Fix = newJSONFix(f.Fix)
	}
	return finding
}

func newJSONLocation(l lint.Location) jsonLocation {
	location := jsonLocation{File: l.File, Line: l.Line, Column: l.Column, EndLine: l.EndLine, EndColumn: l.EndColumn}
	if l.IsArgument() {
		location.Argument, location.Flag = &l.Argument, l.Flag
	}
	return location
}

func newJSONFix(f *lint.Fix) *jsonFix {
	fix := &jsonFix{
		Title: f.Title, Safe: f.Safe, Edits: convert(f.Edits, func(e lint.Edit) jsonEdit { return jsonEdit(e) }),
	}
	if edit := f.Arguments; edit != nil {
		fix.Arguments = &jsonArgumentEdit{edit.Start, edit.End, append([]string{}, edit.With...)}
	}
	return fix
}

// convert maps a slice. The result is never nil, which JSON would spell null.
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
