package templates

import (
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/text"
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
	sites []Site
}

// Mark puts a mark before each line of text and each printing action of a tree.
func (m *Marker) Mark(tree Tree) {
	if m.Edits == nil {
		m.Edits = map[string][]text.Edit{}
	}
	file := tree.File
	add := func(at int, calls, open, closing string) {
		line, _ := file.Position(at)
		mark := markStart + strconv.Itoa(len(m.sites)) + markEnd
		m.sites = append(m.sites, Site{file, line, calls})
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

// Source returns the site that printed the end of a line of marked output,
// and that line without its marks.
func (m *Marker) Source(output string, line int) (site Site, content string) {
	var current Site
	number := 0
	for marked := range strings.Lines(output) {
		content = ""
		for i, piece := range strings.Split(marked, markStart) {
			if id, rest, found := strings.Cut(piece, markEnd); found && i > 0 {
				if n, err := strconv.Atoi(id); err == nil && n >= 0 && n < len(m.sites) {
					current, piece = m.sites[n], rest
				}
			}
			if content += piece; strings.TrimSpace(piece) != "" {
				site = current
			}
		}
		if number++; number == line {
			return site, content
		}
	}
	return Site{}, ""
}
