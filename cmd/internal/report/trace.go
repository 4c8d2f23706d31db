package report

import (
	"bytes"
	"cmp"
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
	case trace.Type == string(lint.Null):
		return subject + " is null"
	default:
		return fmt.Sprintf("%s is a %s: %s", subject, trace.Type, shorten(string(trace.Value)))
	}
}

// A row is a place and what stands there.
type row struct{ place, text string }

func (p page) layerRow(layer check.TraceLayer) row {
	r := row{cmp.Or(place(layer.Location), "an override"), shorten(string(layer.Value))}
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
