package lsp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/helmvet/helmvet/cmd/internal/display"
	"github.com/helmvet/helmvet/cmd/internal/report"
	"github.com/helmvet/helmvet/cmd/internal/worker"
	"github.com/helmvet/helmvet/lint/check"
)

// A guide answers questions about the key at the cursor. It has processes of its
// own, so that no answer waits for a check, and no completion for a render.
type guide struct {
	options        check.Options
	reader, tracer *worker.Worker

	unpacking sync.Mutex
	// unpacked is a folder for the files of archives that the user has gone to, or "".
	unpacked string
}

// ask has a worker answer a question about a position, or returns nothing. The check shows any error.
func ask[Answer any](
	ctx context.Context, g *guide, s *state, name string, at position,
	question func(context.Context, check.Options, check.Cursor) (Answer, error),
) (answer Answer) {
	if s.open[name] != nil {
		cursor := check.Cursor{File: name, Revision: s.revision}
		cursor.Line, cursor.Column = s.open[name].lineAndColumn(at)
		answer, _ = question(ctx, s.options(g.options, name), cursor)
	}
	return answer
}

// complete is not ended by the next keystroke, since an editor narrows the list as typing goes on.
func (g *guide) complete(ctx context.Context, s *state, name string, at position) []completionItem {
	items := []completionItem{}
	for _, c := range ask(ctx, g, s, name, at, g.reader.Complete) {
		d := s.open[name]
		item := completionItem{
			Label: display.Line(strings.TrimSuffix(strings.TrimSpace(c.Text), ":")), Kind: kindValue,
			TextEdit: textEdit{span{d.position(at.Line+1, c.Column), d.position(at.Line+1, c.EndColumn)}, c.Text},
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
func (g *guide) hover(ctx context.Context, s *state, name string, at position) *hover {
	var blocks []string
	if d := ask(ctx, g, s, name, at, g.reader.Describe); d != nil {
		heading := strings.TrimSuffix(display.Line(d.Key)+": "+shapeAndDefault(d.Manual), ": ")
		blocks = append(blocks, codeBlock(strings.TrimSpace(heading+"\n\n"+inert(d.Comment))+"\n"))
	}
	if trace := g.trace(s, name, at); trace != "" {
		blocks = append(blocks, codeBlock(trace))
	}
	if len(blocks) == 0 {
		return nil
	}
	return &hover{markupContent{"markdown", strings.Join(blocks, "\n\n---\n\n")}}
}

func (g *guide) trace(s *state, name string, at position) string {
	traces := ask(s.ctx, g, s, name, at, g.tracer.TraceAt)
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

// codeBlock fences text so that nothing in it is taken for Markdown.
func codeBlock(text string) string {
	fence := report.Fence(text)
	return fence + "text\n" + text + fence
}

// locate returns the template lines that read the key at a position, or its default if that is wanted and there is one.
func (g *guide) locate(ctx context.Context, s *state, name string, at position, wantsDefault bool) []location {
	locations, d := []location{}, ask(ctx, g, s, name, at, g.reader.Describe)
	if d == nil {
		return locations
	}
	lines := d.ReadBy
	if wantsDefault && d.DefaultAt != nil {
		lines = []check.ChartLine{*d.DefaultAt}
	}
	for _, line := range lines {
		file, err := s.pathOf(line.File), error(nil)
		if content, isArchived := d.Archived[line.File]; isArchived {
			file, err = g.unpack(line.File, content)
		}
		if start := (position{Line: line.Line - 1}); err == nil {
			locations = append(locations, location{uriOf(file), span{start, start}})
		}
	}
	return locations
}

// unpack returns the path of a read-only copy of a file in an archive.
func (g *guide) unpack(name, content string) (file string, err error) {
	g.unpacking.Lock()
	defer g.unpacking.Unlock()
	if g.unpacked == "" {
		if g.unpacked, err = os.MkdirTemp("", "helmvet-"); err != nil {
			return "", err
		}
	}
	file = filepath.Join(g.unpacked, fmt.Sprintf("%.6x", sha256.Sum256([]byte(name+content))), filepath.Base(name))
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, []byte(content), 0o400)
}

func (g *guide) close() {
	g.reader.Close()
	g.tracer.Close()
	g.unpacking.Lock()
	defer g.unpacking.Unlock()
	os.RemoveAll(g.unpacked)
}
