package render

import (
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// A Document is one manifest in a template's output.
type Document struct {
	Template string
	Content  string
	// FirstLine is the line of the output that Content starts on.
	FirstLine int

	reading *reading
	// parseError is Helm's error, if it cannot read the document.
	parseError error
	// refusesRepeats is that of the [Options].
	refusesRepeats bool
}

// split cuts output into documents as Helm does: at each line that starts
// with three dashes, whatever YAML would make of it.
func split(template, output string) []*Document {
	var documents []*Document
	line, counted := 1, 0
	add := func(start, end int) {
		start = end - len(strings.TrimLeftFunc(output[start:end], unicode.IsSpace))
		if content := strings.TrimSpace(output[start:end]); content != "" {
			line, counted = line+strings.Count(output[counted:start], "\n"), start
			documents = append(documents, &Document{Template: template, Content: content, FirstLine: line})
		}
	}
	// Helm's separator takes the white space after it, so dashes that follow
	// at once start no line of their own, and stay in the next document.
	afterSeparator := func(at int) int { return len(output) - len(strings.TrimLeft(output[at:], " \t\n\f\r")) }
	start := len(output) - len(strings.TrimLeftFunc(output, unicode.IsSpace))
	if strings.HasPrefix(output[start:], "---") {
		start = afterSeparator(start + len("---"))
	}
	for {
		length := strings.Index(output[start:], "\n---")
		if length < 0 {
			add(start, len(output))
			return documents
		}
		add(start, start+length)
		start = afterSeparator(start + length + len("\n---"))
	}
}

// Kind returns the manifest's kind, or "" if it does not parse.
func (d *Document) Kind() string { return d.reading.kind }

// Name returns the name in the manifest's metadata.
func (d *Document) Name() string { return d.reading.name }

// IsTest reports whether only `helm test` creates the object.
func (d *Document) IsTest() bool {
	return len(d.reading.objects) == 1 && d.reading.objects[0].isTest
}

// IsSecret reports whether the document is a Secret, even one that does not parse.
func (d *Document) IsSecret() bool {
	for line := range strings.Lines(d.Content) {
		if kind, ok := strings.CutPrefix(strings.TrimLeft(line, " -"), "kind:"); ok && d.Kind() == "" {
			if strings.Trim(kind, " \"'\r\n") == "Secret" {
				return true
			}
		}
	}
	return d.Kind() == "Secret"
}

// Manifest parses the document. It is nil if the document is not a map.
func (d *Document) Manifest() map[string]any {
	manifest, _ := parse(d.Content)
	return manifest
}

func (d *Document) line(n int) string { return (&text.File{Content: d.Content}).Line(n).String() }

// lineOf returns the line of a field, or of as much of its path as exists.
func (d *Document) lineOf(field lint.Path) int {
	file := &text.File{Content: d.Content}
	documents, _ := yamlpos.Parse(file.Text()) // With no node, the first line will do.
	if len(documents) == 0 {
		return 1
	}
	node, at := documents[0], documents[0].Start
	for _, step := range field {
		if items := node.List(); step.IsIndex && step.Index < len(items) {
			node, at = items[step.Index], items[step.Index].Start
		} else if entry := node.Entry(step.Key); entry != nil {
			node, at = entry.Value, entry.Start
		} else {
			break
		}
	}
	return file.LineAt(at)
}
