// Package templates parses a chart's templates, and rewrites their source so
// that a render tells more than its output. Helm's engine itself stays as it is.
package templates

import (
	"path"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Set holds templates by the names that Helm gives them.
type Set struct {
	files   map[string]*File
	names   []string
	reached sync.Map // the results of reach
	// Defined returns the named templates, and the files themselves, by name.
	// A name that is defined several times has several trees.
	Defined func() map[string][]Tree
	// Copies reports whether some template calls deepCopy, which can take most of a render's time.
	Copies func() bool
}

// A File is one template file.
type File struct {
	text.File
	// Trees returns the file's body, under its Path, and what it defines. It
	// is empty if the file does not parse, which Helm will report.
	Trees func() map[string]*parse.Tree
	// FixedText holds the edits that make randAlphaNum and its kin print the
	// same text every time. They keep all line numbers.
	FixedText []text.Edit

	defineSpans func() map[string]text.Span
}

// A Tree is the body of a file or of a define.
type Tree struct {
	File *File
	Root *parse.ListNode
}

// NewSet returns an empty set. It must be filled before it is used.
func NewSet() *Set {
	s := &Set{files: map[string]*File{}}
	s.Defined = sync.OnceValue(func() map[string][]Tree {
		defined := map[string][]Tree{}
		for _, name := range s.names {
			for defines, tree := range s.files[name].Trees() {
				defined[defines] = append(defined[defines], Tree{s.files[name], tree.Root})
			}
		}
		return defined
	})
	s.Copies = sync.OnceValue(func() bool {
		copies := func(name string) bool { return strings.Contains(s.files[name].Content, "eepCopy") }
		return slices.ContainsFunc(s.names, copies)
	})
	return s
}

// Add adds a template file.
func (s *Set) Add(name string, content []byte) {
	file := NewFile(name, string(content))
	file.FixedText = file.fixedTextEdits()
	s.files[name] = file
	s.names = append(s.names, name)
}

// NewFile returns a file that is parsed when it is first needed.
func NewFile(name, content string) *File {
	f := &File{File: text.File{Path: name, Content: content}}
	f.Trees = sync.OnceValue(func() map[string]*parse.Tree {
		parser, trees := parse.New(name), map[string]*parse.Tree{}
		parser.Mode = parse.SkipFuncCheck
		if _, err := parser.Parse(content, "", "", trees); err != nil {
			return nil
		}
		return trees
	})
	f.defineSpans = sync.OnceValue(f.findDefineSpans)
	return f
}

// File returns the file of this name, or nil.
func (s *Set) File(name string) *File { return s.files[name] }

// Find returns the trees of one name, without parsing more than it must.
func (s *Set) Find(name string) []Tree {
	var found []Tree
	for _, path := range s.names {
		if file := s.files[path]; path == name || s.files[name] == nil && strings.Contains(file.Content, name) {
			if tree := file.Trees()[name]; tree != nil {
				found = append(found, Tree{file, tree.Root})
			}
		}
	}
	return found
}

// Quotes reports whether an action has a key as a string that it could look up:
// alone, or in a dotted path right after its parent's key, which is "" at the top.
// The same word in a script, or as the key of a dict, can name no value.
func (s *Set) Quotes(parent, key string) bool {
	names := func(constant string) bool {
		steps := strings.Split(constant, ".")
		at := slices.Index(steps, key)
		return at == 0 || at > 0 && slices.Contains([]string{parent, "", "Values", "%s", "%v"}, steps[at-1])
	}
	return slices.ContainsFunc(s.names, func(name string) bool {
		file := s.files[name]
		return strings.Contains(file.Content, key) && slices.ContainsFunc(file.constants(), names)
	})
}

// constants returns the strings in the actions of a file, apart from the keys of dicts.
func (f *File) constants() (constants []string) {
	for _, tree := range f.Trees() {
		for _, command := range nodesIn[*parse.CommandNode](tree.Root) {
			function, _ := command.Args[0].(*parse.IdentifierNode)
			for i, argument := range command.Args {
				isKey := function != nil && function.Ident == "dict" && i%2 == 1
				if constant, ok := argument.(*parse.StringNode); ok && !isKey {
					constants = append(constants, constant.Text)
				}
			}
		}
	}
	return constants
}

// IsPartial reports whether Helm only parses the file, and does not run it.
func IsPartial(name string) bool { return strings.HasPrefix(path.Base(name), "_") }

// nodesIn returns the nodes of one type at and beneath root.
func nodesIn[Node parse.Node](root parse.Node) (found []Node) {
	walk(root, func(node parse.Node) {
		if node, ok := node.(Node); ok {
			found = append(found, node)
		}
	})
	return found
}

// walk calls visit for node and every node beneath it.
func walk(node parse.Node, visit func(parse.Node)) {
	visit(node)
	branch := func(b *parse.BranchNode) {
		walk(b.Pipe, visit)
		walk(b.List, visit)
		if b.ElseList != nil {
			walk(b.ElseList, visit)
		}
	}
	switch node := node.(type) {
	case *parse.ListNode:
		for _, child := range node.Nodes {
			walk(child, visit)
		}
	case *parse.ActionNode:
		walk(node.Pipe, visit)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			walk(node.Pipe, visit)
		}
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			walk(command, visit)
		}
	case *parse.CommandNode:
		for _, argument := range node.Args {
			walk(argument, visit)
		}
	case *parse.ChainNode:
		walk(node.Node, visit)
	case *parse.IfNode:
		branch(&node.BranchNode)
	case *parse.RangeNode:
		branch(&node.BranchNode)
	case *parse.WithNode:
		branch(&node.BranchNode)
	}
}

// With returns the file's source after edits that do not overlap.
func (f *File) With(edits []text.Edit) string {
	if changed, ok := text.Apply(edits); ok && len(edits) > 0 {
		return changed[f.Path].Content
	}
	return f.Content
}
