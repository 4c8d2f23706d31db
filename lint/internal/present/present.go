// Package present turns problems into findings: byte ranges become lines and
// excerpts, and secrets are masked. Nothing reaches a user except through it.
package present

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/secret"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Presenter knows every secret of a run, since one release's file may show
// in the finding of another.
type Presenter struct {
	Secrets *secret.Set
	// Line is helmvet's own command line.
	Line helmcli.Line
}

// maxLine is the length past which a line is not shown beyond the mistake. A
// generated file of one line, such as a Terraform plan, holds secrets that
// belong to no release.
const maxLine = 1000

// maxText is the length past which Helm's words lose their middle.
const maxText = 600

// Finding presents a problem whose severity is settled, with its first fix.
func (p Presenter) Finding(from problem.Problem, releases []string) lint.Finding {
	key := p.key(from.Key, from.At.Span)
	// A secret may be a word that also occurs in the key, such as "password".
	hide := func(message string) string {
		if key == "" {
			return p.Text(message)
		}
		pieces := strings.Split(message, key)
		for i, piece := range pieces {
			pieces[i] = p.Text(piece)
		}
		return strings.Join(pieces, key)
	}
	f := lint.Finding{
		Rule: from.Rule.String(), Severity: from.Severity, Message: hide(from.Message), Help: hide(from.Help),
		Releases: releases, Key: key, HelmSays: shorten(p.Text(from.HelmSays)),
		Location: p.Location(from.At.Span), Excerpt: p.excerpt(from.At.Span),
	}
	if from.Rule.IsSyntax() && from.Template == nil && strings.Contains(f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After, secret.Mask) {
		f.HelmSays = "" // A parser may quote any piece of a line that it cannot read.
	}
	if from.Template != nil {
		f.Template = &lint.TemplateLine{File: from.Template.File, Line: from.Template.Line, Text: from.Template.Text}
		for _, line := range from.Template.Rendered {
			f.Template.Rendered = append(f.Template.Rendered, shorten(p.Text(p.Secrets.HideLine(line))))
		}
	}
	for _, related := range from.Related {
		if related.At != from.At.Span || related.At.File == nil {
			f.Related = append(f.Related, lint.Related{Message: p.Text(related.Message), Key: p.key(related.Key, related.At), Location: p.Location(related.At)})
		}
	}
	for _, stop := range from.At.Trail {
		f.Related = append(f.Related, lint.Related{Message: p.Text(stop.Message), Location: p.Location(stop.Span)})
	}
	if len(from.Fixes) > 0 {
		p.addFix(&f, from.Fixes[0])
	}
	return f
}

// Text masks the secrets in a message, and shows what is unknown as such.
func (p Presenter) Text(message string) string {
	return strings.ReplaceAll(p.Secrets.Hide(message), text.StandIn, "(unknown)")
}

// key spells a path. One that a comma made out of a secret is written within it.
func (p Presenter) key(path lint.Path, at text.Span) string {
	if len(path) > 0 && p.Secrets.Covers(at) && strings.HasPrefix(at.File.Content[at.Start:], path[0].Key) &&
		strings.HasSuffix(at.File.Content[:at.Start], ",") {
		return secret.Mask
	}
	return path.String()
}

func shorten(s string) string {
	if chars := []rune(s); len(chars) > maxText {
		return string(chars[:maxText/2]) + " … " + string(chars[len(chars)-maxText/2:])
	}
	return s
}

// Location converts a span to lines and columns.
func (p Presenter) Location(span text.Span) lint.Location {
	if span.File == nil {
		return lint.Location{}
	}
	var location lint.Location
	if span.File.Path == workspace.CommandLine {
		var argument text.Span
		location.Argument, argument = argumentAt(span)
		location.Flag = p.Line.FlagOf(location.Argument)
		own := &text.File{Content: argument.String()}
		span = own.Span(span.Start-argument.Start, min(span.End, argument.End)-argument.Start)
	}
	location.File = span.File.Path
	location.Line, location.Column = span.File.Position(span.Start)
	location.EndLine, location.EndColumn = span.File.Position(span.End)
	return location
}

// argumentAt returns the argument that a span of the command line starts in.
func argumentAt(span text.Span) (index int, argument text.Span) {
	before, after := span.File.Content[:span.Start], span.File.Content[span.Start:]
	start := strings.LastIndex(before, workspace.ArgumentEnd) + 1
	return strings.Count(before, workspace.ArgumentEnd), span.File.Span(start, span.Start+max(strings.Index(after, workspace.ArgumentEnd), 0))
}

func (p Presenter) excerpt(span text.Span) lint.Excerpt {
	if span.File == nil {
		return lint.Excerpt{}
	}
	line := span.File.Line(span.File.LineAt(span.Start))
	if span.File.Path == workspace.CommandLine {
		_, argument := argumentAt(span)
		line.Start, line.End = max(line.Start, argument.Start), min(line.End, argument.End)
	}
	start, end := min(span.Start, line.End), min(span.End, line.End, span.Start+maxLine)
	if line.End-line.Start > maxLine {
		line.Start, line.End = start, end
	}
	hidden := p.Secrets.Hidden(line)
	piece := func(start, end int) string { return p.masked(span.File.Span(start, end), hidden) }
	return lint.Excerpt{Before: piece(line.Start, start), Marked: piece(start, end), After: piece(end, line.End)}
}

// masked returns the content of a span without the hidden ranges.
func (p Presenter) masked(span text.Span, hidden []text.Range) string {
	var shown strings.Builder
	wasHidden := false
	for at := span.Start; at < span.End; at++ {
		isHidden := slices.ContainsFunc(hidden, func(r text.Range) bool { return r.Start <= at && at < r.End })
		if !isHidden {
			shown.WriteByte(span.File.Content[at])
		} else if !wasHidden {
			shown.WriteString(secret.Mask)
		}
		wasHidden = isHidden
	}
	return p.Secrets.Hide(strings.ToValidUTF8(shown.String(), string(utf8.RuneError)))
}
