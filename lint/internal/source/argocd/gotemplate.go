package argocd

import (
	"errors"
	"fmt"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
	"github.com/helmvet/helmvet/lint/internal/text"
)

// Limits on one run of one template.
const (
	maxTemplateOutput = 4 << 20
	maxTemplateSteps  = 200_000
)

var errRunaway = fmt.Errorf("it takes more than %d steps or makes more than %d MiB", maxTemplateSteps, maxTemplateOutput>>20)

// A goTemplate tells which part of its source made each part of its output.
//
// text/template hands the very bytes of a text node to its writer, so their
// address identifies the node. A mark is a text node that was added to announce
// an action in the same way.
type goTemplate struct {
	*template.Template
	pieces map[*byte]piece
}

type piece struct {
	text.Range // in the source
	isMark     bool
	// keys lead to the parameter that the action prints, if it does no more.
	keys []string
}

func compile(source string, options []string) (*goTemplate, error) {
	parsed, err := template.New("").Funcs(functions()).Option(options...).Parse(source)
	if err != nil {
		return nil, err
	}
	t := &goTemplate{Template: parsed, pieces: map[*byte]piece{}}
	for _, defined := range parsed.Templates() {
		t.mark(defined.Root, source)
	}
	return t, nil
}

func (t *goTemplate) mark(list *parse.ListNode, source string) {
	if list == nil {
		return
	}
	newMark := func(p piece) parse.Node {
		node := &parse.TextNode{NodeType: parse.NodeText, Text: []byte{0}}
		p.isMark = true
		t.pieces[&node.Text[0]] = p
		return node
	}
	// With a mark in every body, no loop can run without being counted.
	marked := []parse.Node{newMark(piece{Range: actionAround(source, int(list.Pos))})}
	for _, node := range list.Nodes {
		at := int(node.Position())
		p := piece{Range: actionAround(source, at)}
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.TextNode:
			if len(node.Text) > 0 {
				t.pieces[&node.Text[0]] = piece{Range: text.Range{Start: at, End: at + len(node.Text)}}
				marked = append(marked, node)
			}
			continue
		case *parse.ActionNode:
			if field, ok := node.Pipe.Cmds[0].Args[0].(*parse.FieldNode); ok {
				p.keys = field.Ident
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		t.mark(branch.List, source)
		t.mark(branch.ElseList, source)
		marked = append(marked, newMark(p), node)
	}
	list.Nodes = marked
}

// actionAround returns the range of the action that holds an offset.
func actionAround(source string, at int) text.Range {
	r := text.Range{Start: max(strings.LastIndex(source[:at], "{{"), 0), End: len(source)}
	if length := strings.Index(source[at:], "}}"); length >= 0 {
		r.End = at + length + len("}}")
	}
	return r
}

// A recorder collects a template's output as located text.
type recorder struct {
	*goTemplate
	source text.Text
	given  *manifest.Value

	action      piece
	parts       []text.Text
	steps, size int
}

func (w *recorder) Write(output []byte) (int, error) {
	if w.steps, w.size = w.steps+1, w.size+len(output); w.steps > maxTemplateSteps || w.size > maxTemplateOutput {
		return 0, errRunaway
	}
	if len(output) == 0 {
		return 0, nil
	}
	switch p, known := w.pieces[&output[0]]; {
	case p.isMark:
		w.action = p
	case known:
		w.parts = append(w.parts, w.source.Slice(p.Start, p.End))
	default:
		w.parts = append(w.parts, inserted(string(output), w.given.Get(w.action.keys...), w.source.Locate(w.action.Range)))
	}
	return len(output), nil
}

func (r *renderer) execute(source text.Text, given *manifest.Value) (text.Text, *problem.Problem) {
	t, err := r.compiled.Get(source.String(), func() (*goTemplate, error) { return compile(source.String(), r.options) })
	if err != nil {
		p := manifest.Invalid(source.Place(), "the ApplicationSet's template does not parse: %s", cause(err))
		p.Help = "to pass {{ on to the chart, write {{`{{`}}"
		return text.Text{}, p
	}
	w := &recorder{goTemplate: t, source: source, given: given}
	// Functions such as set change the parameters.
	switch err := t.Execute(w, helm.Clone(given.Data())); {
	case errors.Is(err, errRunaway):
		return text.Text{}, manifest.OverLimit(source.Place(), "this template was stopped: %v", errRunaway)
	case err != nil:
		return text.Text{}, manifest.Invalid(source.Locate(w.action.Range), "the ApplicationSet's template fails: %s", cause(err))
	}
	return text.Concat(w.parts...), nil
}

// cause returns an error of text/template without its position.
func cause(err error) string {
	message := strings.TrimPrefix(err.Error(), "template: ")
	_, message, _ = strings.Cut(message, ": ")
	return strings.TrimPrefix(message, `executing "" `)
}
