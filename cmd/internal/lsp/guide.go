package lsp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/lint/check"
)

// A question is about a position in a document, which may not be open.
type question struct {
	*folder
	state *state
	path  string
	at    position
}

// ask has a worker answer a question, or returns nothing. The check shows any error.
func ask[Answer any](
	ctx context.Context, q question, method func(context.Context, check.Options, check.Cursor) (Answer, error),
) (answer Answer) {
	if d := q.state.open[q.path]; d != nil {
		cursor, options := check.Cursor{File: q.nameOf(q.path), Revision: q.state.revision}, q.options(q.state, q.path)
		cursor.Line, cursor.Column = d.lineAndColumn(q.at)
		if standIns := q.standIns.Load(); standIns != nil && (*standIns)[cursor.File] == nil {
			maps.Copy(options.Unsaved, *standIns)
		}
		answer, _ = method(ctx, options, cursor)
	}
	return answer
}

// complete is not ended by the next keystroke, since an editor narrows the list as typing goes on.
func (q question) complete(ctx context.Context) []completionItem {
	items, d, line := []completionItem{}, q.state.open[q.path], q.at.Line+1
	for _, c := range ask(ctx, q, q.reader.Complete) {
		item := completionItem{
			Label: display.Line(strings.TrimSuffix(strings.TrimSpace(c.Text), ":")), Kind: kindValue,
			TextEdit: textEdit{span{d.position(line, c.Column), d.position(line, c.EndColumn)}, c.Text},
		}
		if m := c.Manual; m != nil {
			item.Kind, item.Detail, item.Documentation = kindProperty, shapeAndDefault(*m), inert(m.Comment)
		}
		items = append(items, item)
	}
	return items
}

// maxDefaultWidth is how much of a default is shown.
const maxDefaultWidth = 120

func shapeAndDefault(m check.Manual) string {
	var shapes, parts []string
	for _, shape := range m.Shapes {
		shapes = append(shapes, string(shape))
	}
	if len(shapes) > 0 {
		parts = append(parts, strings.Join(shapes, " or "))
	}
	if m.Default != "" {
		parts = append(parts, "by default "+display.Head(display.Line(m.Default), maxDefaultWidth))
	}
	return strings.Join(parts, ", ")
}

func inert(text string) string { return strings.TrimSpace(report.Inert(text)) }

// How much of a trace a hover shows.
const (
	maxHoverTraces = 2
	maxHoverRows   = 4
)

// hover returns what the chart says of the key at a position and then its trace, or nil.
func (q question) hover(ctx context.Context) *hover {
	var blocks []string
	if d := ask(ctx, q, q.reader.Describe); d != nil {
		heading := strings.TrimSuffix(display.Line(d.Key)+": "+shapeAndDefault(d.Manual), ": ")
		blocks = append(blocks, report.CodeBlock("text", strings.TrimSpace(heading+"\n\n"+inert(d.Comment))))
	}
	if trace := q.trace(); trace != "" {
		blocks = append(blocks, report.CodeBlock("text", trace))
	}
	if len(blocks) == 0 {
		return nil
	}
	return &hover{markupContent{"markdown", strings.Join(blocks, "\n\n---\n\n")}}
}

func (q question) trace() string {
	traces := ask(q.state.ctx, q, q.tracer.TraceAt)
	shown, isCut := traces[:min(len(traces), maxHoverTraces)], len(traces) > maxHoverTraces
	for i, t := range shown {
		isCut = isCut || max(len(t.ReadBy), len(t.Changes)) > maxHoverRows
		shown[i].ReadBy = t.ReadBy[:min(len(t.ReadBy), maxHoverRows)]
		shown[i].Changes = t.Changes[:min(len(t.Changes), maxHoverRows)]
	}
	var text bytes.Buffer
	if report.TraceText(&text, shown, false); isCut {
		text.WriteString("\nhelmvet trace shows more\n")
	}
	return text.String()
}

// locate returns the template lines that read the key at a position, or its default if that is wanted and there is one.
func (s *server) locate(ctx context.Context, q question, wantsDefault bool) []location {
	locations, d := []location{}, ask(ctx, q, q.reader.Describe)
	if d == nil {
		return locations
	}
	lines := d.ReadBy
	if wantsDefault && d.DefaultAt != nil {
		lines = []check.ChartLine{*d.DefaultAt}
	}
	for _, line := range lines {
		file, err := q.pathOf(line.File), error(nil)
		if line.Archived != "" {
			file, err = s.copyOf(line.File, line.Archived)
		}
		if start := (position{Line: line.Line - 1}); err == nil {
			locations = append(locations, location{uriOf(file), span{start, start}})
		}
	}
	return locations
}

// copyOf returns the path of a read-only copy of a file in an archive.
func (s *server) copyOf(name, content string) (file string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.copies == "" {
		if s.copies, err = os.MkdirTemp("", "helmvet-"); err != nil {
			return "", err
		}
	}
	file = filepath.Join(s.copies, fmt.Sprintf("%.6x", sha256.Sum256([]byte(name+content))), filepath.Base(name))
	if err := os.Mkdir(filepath.Dir(file), 0o700); os.IsExist(err) {
		return file, nil
	}
	return file, os.WriteFile(file, []byte(content), 0o400)
}
