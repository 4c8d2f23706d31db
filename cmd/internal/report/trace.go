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
		p.table("read by", convert(trace.ReadBy, func(t lint.TemplateLine) string {
			return templatePlace(t) + "\t" + shorten(strings.TrimSpace(t.Text))
		}))
		p.table("changes", convert(trace.Changes, func(c check.FieldChange) string {
			return display.Line(c.Object) + "\t" + cmp.Or(display.Line(c.Field), "(whether it exists)")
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

func (p page) layerRow(layer check.TraceLayer) string {
	where, value := cmp.Or(place(layer.Location), "an override"), shorten(string(layer.Value))
	if layer.Default {
		where = "the chart's default"
	}
	if layer.Wins {
		value += "  " + p.color.Paint(display.Green, "← wins")
	}
	return where + "\t" + value
}

func (p page) table(title string, rows []string) {
	if len(rows) > 0 {
		p.note(display.Faint, title, "")
		p.out.WriteString(aligned(withMargin("    ", rows)))
	}
}
