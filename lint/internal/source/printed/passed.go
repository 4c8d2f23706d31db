package printed

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// A tie collects the parts of an action's output, from its start on.
type tie struct {
	*reader
	action action
	// printed is the output after as many spaces as it has columns before it.
	printed string
	tied    text.Splice
}

// passed ties what an action prints to the values that it passes on.
func (r *reader) passed(a action) text.Text {
	printed := text.Plain(strings.Repeat(" ", a.indent) + a.Text)
	t := &tie{reader: r, action: a, printed: printed.String(), tied: text.Splice{Source: printed, Done: a.indent}}
	documents, err := yamlpos.Parse(printed)
	if err == nil && len(documents) == 1 && !documents[0].IsNull() {
		node := documents[0]
		switch sources := r.sourcesOf(a, node); {
		case len(sources) == 0:
		case sources[0].Shape() == lint.String && node.Kind != yamlpos.Scalar:
			t.lines(node.Range, sources[0])
		default:
			t.node(node, sources)
		}
	}
	t.skipTo(len(t.printed), a.at)
	return t.tied.Text()
}

// skipTo gives the output up to an offset one place. White space has none, so
// that the place of a map is that of its first key.
func (t *tie) skipTo(offset int, at text.Place) {
	offset = max(offset, t.tied.Done)
	if content := strings.TrimLeft(t.printed[t.tied.Done:offset], " \t\r\n"); content != "" {
		t.tied.Replace(text.Range{Start: offset - len(content), End: offset}, text.Computed(content, at))
	}
}

// add appends the text that stands at an offset. What comes before it, such as
// a colon or a dash, takes its place.
func (t *tie) add(offset int, passed text.Text) {
	if offset < t.tied.Done {
		return // It is an alias of something earlier.
	}
	if t.action.at.File != nil && t.action.at.Span != t.Spec.At.Span {
		// Trying a fix renders the parent again, which shows its other uses.
		passed = passed.Via(text.Stop{Span: t.action.at.Span, Message: "the chart passes it on here", IsOnlyUse: text.Always})
	}
	t.skipTo(offset, passed.Place())
	t.tied.Replace(text.Range{Start: offset, End: offset + len(passed.String())}, passed)
}

// node ties a node to the values that were merged into it.
func (t *tie) node(node *yamlpos.Node, sources []*lint.Override) {
	for i, item := range node.Items {
		t.node(item, childrenAt(sources, lint.Step{Index: i, IsIndex: true}))
	}
	for _, entry := range node.Entries {
		inner := childrenAt(sources, lint.Step{Key: entry.Key.Value})
		if o := likeliest(inner, entry.Value); o != nil {
			t.key(entry.Key, o)
		} else {
			t.unknown(entry.Key)
		}
		t.node(entry.Value, inner)
	}
	if len(node.Items)+len(node.Entries) > 0 {
		return
	}
	switch o := likeliest(sources, node); {
	case o == nil:
		t.unknown(node)
	case o.Shape() == lint.String && node.Style == yamlpos.Block:
		t.lines(node.Range, o)
	default:
		t.add(node.Start, t.whole(node, o, t.written.Place(o), t.written.ValueText(o)))
	}
}

func childrenAt(parents []*lint.Override, step lint.Step) (children []*lint.Override) {
	for _, parent := range parents {
		i := slices.IndexFunc(parent.Children, func(child *lint.Override) bool { return child.Path.Last() == step })
		if i >= 0 {
			children = append(children, parent.Children[i])
		}
	}
	return children
}

// likeliest returns the source that a node spells, or one that tpl may have made it of.
func likeliest(sources []*lint.Override, node *yamlpos.Node) *lint.Override {
	for _, o := range sources {
		s, _ := o.Value.(string)
		bothHaveParts := len(o.Children) > 0 && len(node.Entries)+len(node.Items) > 0
		if bothHaveParts || isPrintedAs(o, node) || strings.Contains(s, "{{") {
			return o
		}
	}
	return nil
}

func (t *tie) unknown(node *yamlpos.Node) {
	t.skipTo(node.Start, t.action.at)
	t.skipTo(node.End, t.action.at)
}

func (t *tie) key(node *yamlpos.Node, o *lint.Override) {
	at := t.written.KeyPlace(o)
	// A top-level key of a parent that passes all its values on may be meant for any child.
	if len(o.Path) == 1 || slices.Contains(t.Chart.Usage().Exact().Keys(o.Path.Parent()), o.Path.Last().Key) {
		t.output.OwnKeys[at.Span] = true
	}
	t.add(node.Start, t.whole(node, o, at, t.written.KeyText(o)))
}

// whole ties a key or a scalar to the user's spelling of it. A fix can replace
// all of it by one line, which means the same in both places.
func (t *tie) whole(node *yamlpos.Node, o *lint.Override, at text.Place, written text.Text) text.Text {
	return text.Atom(node.Of(t.printed), at, func(with string) ([]text.Edit, bool) {
		if o.Syntax != lint.YAML || written.String() == "" || strings.Contains(with+written.String(), "\n") {
			return nil, false
		}
		return written.Edit(written.All(), with)
	})
}

// lines ties a text of several lines to the string that it is, indented anew.
func (t *tie) lines(within text.Range, o *lint.Override) {
	content, next := t.written.Content(o), 0
	for line := range within.Lines(t.printed) {
		own := line.Of(t.printed)
		tied := text.Computed(own, t.written.Place(o))
		for written := range (text.Range{Start: next, End: len(content.String())}).Lines(content.String()) {
			if written.Of(content.String()) == own {
				tied, next = content.Slice(written.Start, written.End), written.End
				break
			}
		}
		t.add(line.Start, tied)
	}
}
