package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/check"
)

// TraceText prints traces for people.
func TraceText(out *bytes.Buffer, traces []check.KeyTrace, color display.Color) {
	p := page{out, color}
	for i, trace := range traces {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, color.Paint(display.Bold, traceHeadline(trace)))
		p.table("set by, weakest first", convert(trace.Layers, p.layerRow))
		p.table("read by", convert(trace.ReadBy, func(t lint.TemplateLine) row {
			return row{templatePlace(t), shorten(strings.TrimSpace(t.Text))}
		}))
		p.table("changes", convert(trace.Changes, func(c check.FieldChange) row {
			return row{display.Line(c.Object), cmp.Or(display.Line(c.Field), "(whether it exists)")}
		}))
		switch {
		case trace.Note != "":
			p.note(display.Blue, "note:", display.Line(trace.Note))
		case len(trace.ReadBy)+len(trace.Changes) == 0:
			p.note(display.Blue, "note:", "no template reads it")
		case len(trace.Changes) == 0 && trace.Set:
			p.note(display.Blue, "note:", "it changes nothing in this release")
		}
	}
}

func traceHeadline(trace check.KeyTrace) string {
	subject := display.Line(trace.Key)
	if trace.Release != "" {
		subject += " in release " + display.Line(trace.Release)
	}
	switch {
	case !trace.Set:
		return subject + " is not set"
	case trace.Shape == lint.Null:
		return subject + " is null"
	default:
		return fmt.Sprintf("%s is %s: %s", subject, trace.Shape, shorten(trace.Value))
	}
}

// A row is a place and what stands there.
type row struct{ place, text string }

func (p page) layerRow(layer check.TraceLayer) row {
	r := row{cmp.Or(place(layer.Location), "an override"), shorten(layer.Value)}
	if layer.Default {
		r.place = "the chart's default"
	}
	if layer.Wins {
		r.text += "  " + p.color.Paint(display.Green, "← wins")
	}
	return r
}

func (p page) table(title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	p.note(display.Faint, title, "")
	width := 0
	for _, r := range rows {
		width = max(width, display.Width(r.place))
	}
	for _, r := range rows {
		padding := strings.Repeat(" ", width-display.Width(r.place))
		fmt.Fprintln(p.out, strings.TrimRight("    "+r.place+padding+"  "+r.text, " "))
	}
}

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
