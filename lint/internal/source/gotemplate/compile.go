// Package gotemplate runs the Go templates of deploy tools. It tells which part
// of the source made each part of the output, which values an action has read,
// and what depends on something that is known only at deploy time.
package gotemplate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/base/once"
	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Language is the templates of one tool. It is safe for concurrent use.
type Language struct {
	// Funcs returns all functions, of which a run may replace some.
	Funcs func() template.FuncMap
	// Left and Right are the delimiters of an action, if those are not the usual ones.
	Left, Right string
	compiled    once.Map[string, *compiled, error]
}

// A compiled is a source in which a call of the traceFunc announces each step.
type compiled struct {
	trees map[string]*parse.Tree
	// steps are by the name under which they are announced.
	steps map[string]*step
	// calls holds the names of the functions that it calls.
	calls       map[string]bool
	left, right string
}

// A step is a text node or an action.
type step struct {
	text.Range // in the source
	isText     bool
	// decides says that the action is an if, a with or a range.
	decides, loops bool
	declares       []string
	// reads are the chains in its pipeline, such as $app.image.tag, and words the strings.
	reads [][]string
	words []string
	// dotFrom is the with or the range that has set the dot, or nil.
	dotFrom *step
}

// traceFunc is called before a step, with its name and the start of each of its chains.
const traceFunc = "helmvetTrace"

func (l *Language) compile(source string) (*compiled, error) {
	return l.compiled.Get(source, func() (*compiled, error) {
		parsed, err := template.New("").Delims(l.Left, l.Right).Funcs(l.Funcs()).Parse(source)
		if err != nil {
			return nil, err
		}
		c := &compiled{trees: map[string]*parse.Tree{}, steps: map[string]*step{}, calls: map[string]bool{}}
		c.left, c.right = cmp.Or(l.Left, "{{"), cmp.Or(l.Right, "}}")
		for _, defined := range parsed.Templates() {
			c.trees[defined.Name()] = defined.Tree
			c.mark(defined.Root, source, nil)
		}
		return c, nil
	})
}

func (c *compiled) mark(list *parse.ListNode, source string, dotFrom *step) {
	if list == nil {
		return
	}
	// With a step in every body, no loop can run without being counted.
	marked := []parse.Node{c.announce(&step{Range: c.actionAround(source, int(list.Pos))})}
	for _, node := range list.Nodes {
		at := int(node.Position())
		s := &step{Range: c.actionAround(source, at), dotFrom: dotFrom}
		var branch parse.BranchNode
		inner := s
		switch node := node.(type) {
		case *parse.TextNode:
			s.Range, s.isText = text.Range{Start: at, End: at + len(node.Text)}, true
		case *parse.ActionNode:
			branch.Pipe = node.Pipe
		case *parse.TemplateNode:
			branch.Pipe = node.Pipe
		case *parse.IfNode:
			branch, inner = node.BranchNode, dotFrom
		case *parse.RangeNode:
			branch, s.loops = node.BranchNode, true
		case *parse.WithNode:
			branch = node.BranchNode
		}
		if s.decides = branch.List != nil; branch.Pipe != nil {
			c.survey(s, branch.Pipe)
		}
		c.mark(branch.List, source, inner)
		c.mark(branch.ElseList, source, dotFrom)
		marked = append(marked, c.announce(s), node)
	}
	list.Nodes = marked
}

// announce returns the call that goes before a step. As the condition of an empty if, it prints nothing.
func (c *compiled) announce(s *step) parse.Node {
	name := fmt.Sprintf("%p", s)
	c.steps[name] = s
	arguments := []parse.Node{parse.NewIdentifier(traceFunc), &parse.StringNode{NodeType: parse.NodeString, Text: name}}
	for _, chain := range s.reads {
		var start parse.Node = &parse.DotNode{NodeType: parse.NodeDot}
		if chain[0] != "." {
			start = &parse.VariableNode{NodeType: parse.NodeVariable, Ident: chain[:1]}
		}
		arguments = append(arguments, start)
	}
	call := &parse.PipeNode{
		NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{{NodeType: parse.NodeCommand, Args: arguments}},
	}
	return &parse.IfNode{BranchNode: parse.BranchNode{NodeType: parse.NodeIf, Pipe: call, List: &parse.ListNode{}}}
}

// survey notes what a part of a pipeline reads and calls.
func (c *compiled) survey(s *step, node parse.Node) {
	switch node := node.(type) {
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			for _, argument := range command.Args {
				c.survey(s, argument)
			}
		}
		for _, variable := range node.Decl {
			s.declares = append(s.declares, variable.Ident[0])
		}
	case *parse.ChainNode:
		c.survey(s, node.Node)
		s.words = append(s.words, node.Field...)
	case *parse.DotNode:
		s.reads = append(s.reads, []string{"."})
	case *parse.FieldNode:
		s.reads = append(s.reads, append([]string{"."}, node.Ident...))
	case *parse.VariableNode:
		// One that is declared within the pipeline does not exist before it.
		if !slices.Contains(s.declares, node.Ident[0]) {
			s.reads = append(s.reads, node.Ident)
		}
	case *parse.StringNode:
		s.words = append(s.words, node.Text)
	case *parse.IdentifierNode:
		c.calls[node.Ident] = true
	}
}

// actionAround returns the range of the action that holds an offset.
func (c *compiled) actionAround(source string, at int) text.Range {
	r := text.Range{Start: max(strings.LastIndex(source[:at], c.left), 0), End: len(source)}
	if length := strings.Index(source[at:], c.right); length >= 0 {
		r.End = at + length + len(c.right)
	}
	return r
}
