package report

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

type jsonTraces struct {
	Version int         `json:"version"`
	Traces  []jsonTrace `json:"traces"`
}

type jsonTrace struct {
	Release string          `json:"release,omitempty"`
	Key     string          `json:"key"`
	Set     bool            `json:"set"`
	Type    string          `json:"type,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
	Layers  []jsonLayer     `json:"layers"`
	ReadBy  []jsonTemplate  `json:"read_by"`
	Changes []jsonChange    `json:"changes"`
	Note    string          `json:"note,omitempty"`
}

type jsonLayer struct {
	Location jsonLocation    `json:"location,omitzero"`
	Default  bool            `json:"default,omitempty"`
	Value    json.RawMessage `json:"value,omitempty"`
	Wins     bool            `json:"wins"`
}

type jsonChange struct {
	Object string `json:"object"`
	Field  string `json:"field,omitempty"`
}

// TraceJSON prints traces for programs.
func TraceJSON(out *bytes.Buffer, traces []check.KeyTrace) {
	encodeJSON(out, jsonTraces{jsonVersion, convert(traces, newJSONTrace)})
}

func newJSONTrace(t check.KeyTrace) jsonTrace {
	trace := jsonTrace{
		Release: t.Release, Key: t.Key, Set: t.Set, Note: t.Note,
		Layers: convert(t.Layers, func(l check.TraceLayer) jsonLayer {
			return jsonLayer{newJSONLocation(l.Location), l.Default, json.RawMessage(l.Value), l.Wins}
		}),
		ReadBy:  convert(t.ReadBy, func(l lint.TemplateLine) jsonTemplate { return jsonTemplate{l.File, l.Line} }),
		Changes: convert(t.Changes, func(c check.FieldChange) jsonChange { return jsonChange(c) }),
	}
	if t.Set {
		trace.Type, trace.Value = strings.TrimPrefix(string(t.Shape), "a "), json.RawMessage(t.Value)
	}
	return trace
}
