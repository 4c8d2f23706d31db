// Package present turns problems into findings: byte ranges become lines and
// excerpts, and secrets are masked. Nothing reaches a user except through it.
package present

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/source/helmcli"
)

// A Presenter knows every secret of a run, since one release's file may show
// in the finding of another.
type Presenter struct {
	Secrets *secret.Set
	// Snapshot holds helmvet's own command line.
	Snapshot *workspace.Snapshot
}

// maxLine is the length past which a line is not shown beyond the mistake. A
// generated file of one line, such as a Terraform plan, holds secrets that
// belong to no release.
const maxLine = 1000

// maxText is the length past which Helm's words lose their middle.
const maxText = 600

// Finding presents a problem whose severity is settled, with its first fix.
func (p Presenter) Finding(from problem.Problem) lint.Finding {
	f := lint.Finding{
		Rule: from.Rule.String(), Severity: from.Severity, Location: p.Location(from.At.Span),
		Excerpt: p.excerpt(from.At.Span), NeedsFetch: from.NeedsFetch,
	}
	for _, name := range from.Releases {
		f.Releases = append(f.Releases, p.Text(name))
	}
	if from.Foreign != "" {
		f.Message = fmt.Sprintf("the details of this finding are withheld, since they may quote %s, which is outside the repository", from.Foreign)
		f.Help = "if you trust the repository, also name that file or its folder on the command line"
		return f
	}

	f.Key = p.key(from.Key, from.At.Span)
	if len(from.Fixes) == 0 {
		from.Help = cmp.Or(from.Help, from.Fallback)
	}
	// Words can repeat a value only if the problem is about a secret, or they are Helm's.
	hide := p.Text
	if from.OwnWords == 0 && (from.HelmSays != "" || p.Secrets.Covers(from.At.Span)) {
		hide = p.echo
	}
	own := cmp.Or(from.OwnWords, len(from.Message))
	f.Message = apartFrom(f.Key, from.Message[:own], hide) + apartFrom(f.Key, from.Message[own:], p.echo)
	f.Help, f.HelmSays = apartFrom(f.Key, from.Help, hide), shorten(p.echo(from.HelmSays))
	if from.Rule.IsSyntax() && from.Template == nil &&
		strings.Contains(f.Excerpt.Before+f.Excerpt.Marked+f.Excerpt.After, secret.Mask) {
		f.HelmSays = "" // A parser may quote any piece of a line that it cannot read.
	}
	if from.Template != nil {
		f.Template = &lint.TemplateLine{File: from.Template.File, Line: from.Template.Line, Text: from.Template.Text}
		for _, line := range p.Secrets.HideLines(from.Template.Rendered) {
			f.Template.Rendered = append(f.Template.Rendered, shorten(p.Text(line)))
		}
	}
	for _, related := range from.Related {
		if related.At != from.At.Span || related.At.File == nil {
			f.Related = append(f.Related, lint.Related{
				Message: p.Text(related.Message), Key: p.key(related.Key, related.At), Location: p.Location(related.At),
			})
		}
	}
	for _, stop := range from.At.Trail {
		f.Related = append(f.Related, lint.Related{Message: p.Text(stop.Message), Location: p.Location(stop.Span)})
	}
	if len(from.Fixes) > 0 {
		p.addFix(&f, from.Fixes[0])
	}
	if f.Fix != nil {
		f.Message += p.whatToWrite(f, from.Fixes[0])
	}
	if from.At.File != nil && slices.Contains([]string{".tf", ".tfvars", ".tofu", ".hcl"}, path.Ext(from.At.File.Path)) {
		f.Help = helmEscape.ReplaceAllString(f.Help, `write \\$1 `)
	}
	return f
}

// helmEscape matches help on Helm's backslash, which HCL takes only if it is doubled.
var helmEscape = regexp.MustCompile(`write \\([,.]) `)

// apartFrom masks a message but for its key, since a secret may be a word that
// is also the key, such as "password".
func apartFrom(key, message string, hide func(string) string) string {
	if key == "" {
		return hide(message)
	}
	pieces := strings.Split(message, key)
	for i, piece := range pieces {
		pieces[i] = hide(piece)
	}
	return strings.Join(pieces, key)
}

func (p Presenter) echo(message string) string { return p.Text(p.Secrets.HideEcho(message)) }

// Text masks the secrets in a message, and shows what is unknown as such.
func (p Presenter) Text(message string) string { return withUnknown(p.Secrets.Hide(message)) }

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
		location.Flag = helmcli.OwnLine(p.Snapshot).FlagOf(location.Argument)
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
	return strings.Count(before, workspace.ArgumentEnd),
		span.File.Span(start, span.Start+max(strings.Index(after, workspace.ArgumentEnd), 0))
}

func (p Presenter) excerpt(span text.Span) lint.Excerpt {
	if span.File == nil || p.Snapshot.IsForeign(span.File.Path) {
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
	piece := func(start, end int) string {
		if start == end {
			return ""
		}
		return p.Secrets.HideSpan(span.File.Span(start, end))
	}
	return lint.Excerpt{Before: piece(line.Start, start), Marked: piece(start, end), After: piece(end, line.End)}
}
