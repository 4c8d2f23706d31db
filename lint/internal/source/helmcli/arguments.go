package helmcli

import (
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
)

// JoinArguments returns helmvet's own arguments as the file [workspace.CommandLine].
func JoinArguments(arguments []string) *text.File {
	var content strings.Builder
	for _, argument := range arguments {
		content.WriteString(argument + workspace.ArgumentEnd)
	}
	return &text.File{Path: workspace.CommandLine, Content: content.String()}
}

// ArgumentSpans returns the span of each argument in a file that
// JoinArguments made.
func ArgumentSpans(file *text.File) []text.Span {
	var spans []text.Span
	for start := 0; start < len(file.Content); {
		end := start + strings.Index(file.Content[start:], workspace.ArgumentEnd)
		spans = append(spans, file.Span(start, end))
		start = end + len(workspace.ArgumentEnd)
	}
	return spans
}

// OwnLine returns helmvet's own command line.
func OwnLine(snapshot *workspace.Snapshot) Line {
	file := snapshot.Overlay()[workspace.CommandLine]
	spans := ArgumentSpans(file)
	line := Line{Snapshot: snapshot, Dir: ".", Rewrite: func(first, last int, with []string) ([]text.Edit, bool) {
		edit := text.Edit{
			Span: file.Span(spans[first].Start, spans[last].End), With: strings.Join(with, workspace.ArgumentEnd),
		}
		if len(with) == 0 {
			edit.End += len(workspace.ArgumentEnd) // Or an empty argument would remain.
		}
		return []text.Edit{edit}, true
	}}
	line.Provide = func(string) (text.Text, bool) { return text.Text{}, false }
	for _, span := range spans {
		line.Words = append(line.Words, span.Text())
	}
	return line
}

// FlagOf returns the long name of the flag that the word at an index belongs to.
func (l Line) FlagOf(index int) string {
	flags, _ := split(l.Words)
	for _, f := range flags {
		if f.first <= index && index <= f.last {
			return f.name
		}
	}
	return ""
}
