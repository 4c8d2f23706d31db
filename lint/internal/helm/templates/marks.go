package templates

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Marks are private-use characters around a number, which pass through
// indentation and quoting like any other text.
const (
	markStart = "\ue000"
	markEnd   = "\ue001"
)

// A Site is a place in a template that prints.
type Site struct {
	File *File
	Line int
	// Calls is the named template that the action there includes, if any.
	Calls string
}

// A Marker makes templates say which of their lines prints what. The zero
// Marker has marked nothing.
type Marker struct {
	// Edits holds the marks, by file.
	Edits map[string][]text.Edit
	// marks holds the piece that each mark announces, without its text.
	marks []Piece
}

// A Piece is a run of output that one action prints, or one line of a template's own text.
type Piece struct {
	Site
	// Start is the offset in File of the action, or of the text.
	Start    int
	IsAction bool
	Text     string
}

// Mark puts a mark before each line of text and each printing action of a tree.
func (m *Marker) Mark(tree Tree) {
	if m.Edits == nil {
		m.Edits = map[string][]text.Edit{}
	}
	file := tree.File
	add := func(at int, calls, open, closing string) {
		line, _ := file.Position(at)
		mark := markStart + strconv.Itoa(len(m.marks)) + markEnd
		m.marks = append(m.marks, Piece{Site: Site{file, line, calls}, Start: at, IsAction: open != ""})
		m.Edits[file.Path] = append(m.Edits[file.Path], text.Edit{Span: file.Span(at, at), With: open + mark + closing})
	}
	// The mark is an action too, and takes over the trimming to its left.
	action := func(node parse.Node) {
		at := strings.LastIndex(file.Content[:node.Position()], "{{")
		open := `{{ "`
		if strings.HasPrefix(file.Content[at:], "{{- ") {
			open = `{{- "`
		}
		add(at, firstCall(node), open, `" }}`)
	}
	walk(tree.Root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				action(node)
			}
		case *parse.TemplateNode:
			action(node)
		case *parse.TextNode:
			at := int(node.Pos)
			for line := range strings.Lines(string(node.Text)) {
				if content := strings.TrimLeft(line, " \t\r\n"); content != "" {
					add(at+len(line)-len(content), "", "", "")
				}
				at += len(line)
			}
		}
	})
}

func firstCall(action parse.Node) (name string) {
	if call, ok := action.(*parse.TemplateNode); ok {
		return call.Name
	}
	afterInclude := false
	walk(action, func(node parse.Node) {
		if literal, ok := node.(*parse.StringNode); ok && afterInclude && name == "" {
			name = literal.Text
		}
		function, ok := node.(*parse.IdentifierNode)
		afterInclude = ok && function.Ident == "include"
	})
	return name
}

// Lines cuts marked output into lines, and each line into the pieces that make it up.
func (m *Marker) Lines(output string) (lines [][]Piece) {
	var current Piece
	for marked := range strings.Lines(output) {
		var pieces []Piece
		for i, part := range strings.Split(marked, markStart) {
			if id, rest, found := strings.Cut(part, markEnd); found && i > 0 {
				if n, err := strconv.Atoi(id); err == nil && n >= 0 && n < len(m.marks) {
					current, part = m.marks[n], rest
				}
			}
			current.Text = part
			pieces = append(pieces, current)
		}
		lines = append(lines, pieces)
	}
	return lines
}

// Source returns the site that printed the end of a line of marked output,
// and that line without its marks.
func (m *Marker) Source(output string, line int) (site Site, content string) {
	lines := m.Lines(output)
	if line < 1 || line > len(lines) {
		return Site{}, ""
	}
	for _, piece := range slices.Concat(lines[:line]...) {
		if strings.TrimSpace(piece.Text) != "" {
			site = piece.Site
		}
	}
	return site, TextOf(lines[line-1])
}

// TextOf returns what some pieces print.
func TextOf(pieces []Piece) string {
	var joined strings.Builder
	for _, piece := range pieces {
		joined.WriteString(piece.Text)
	}
	return joined.String()
}

// PrintsLines reports whether a tree has lines of YAML as its own text. Other
// defines print a word, which their callers may cut or compare.
func (t Tree) PrintsLines() bool {
	return slices.ContainsFunc(nodesIn[*parse.TextNode](t.Root), func(own *parse.TextNode) bool {
		return bytes.Contains(own.Text, []byte(": ")) || bytes.Contains(own.Text, []byte(":\n"))
	})
}
