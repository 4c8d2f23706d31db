package yamlpos

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Limits on one document. Helm's parser has none that would stop a few
// aliases of a long string from exhausting memory.
const (
	MaxDepth        = 1000
	MaxExpandedSize = 64 << 20
)

// Parse returns the top node of each document in source. On an error, which
// is always an [*Error], it also returns the documents before the broken one.
func Parse(source text.Text) ([]*Node, error) {
	b := builder{source: &source, s: source.String(), cursor: newCursor(source.String())}
	decoder := yaml.NewDecoder(strings.NewReader(b.s))
	// An alias may lead anywhere in a document, also out of the part that Helm gets.
	defer func() {
		if b.aliased != nil {
			source = source.SharedWithin(b.aliased)
		}
	}()
	var documents []*Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, explain(err, b.s)
		}
		b.anchored = map[*yaml.Node]*Node{}
		top, _, err := b.build(document.Content[0], 0, false)
		if err != nil {
			return documents, err
		}
		documents = append(documents, top)
	}
}

// A builder turns the parser's nodes, which know only the line and column of
// their start, into nodes with byte ranges.
type builder struct {
	source   *text.Text
	s        string
	cursor   *cursor
	anchored map[*yaml.Node]*Node
	// aliased are the ranges of the nodes that an alias names.
	aliased []text.Range
}

// build returns the node, and the range that it or the alias to it takes up here.
func (b *builder) build(from *yaml.Node, depth int, inFlow bool) (*Node, text.Range, *Error) {
	start := b.cursor.offset(from.Line, from.Column)
	if from.Kind == yaml.AliasNode {
		here := text.Range{Start: start, End: min(start+1+len(from.Value), len(b.s))}
		target, complete := b.anchored[from.Alias]
		if !complete {
			return nil, here, &Error{Range: here, Message: "the alias *" + from.Value + " stands inside the value that it names"}
		}
		if !target.Aliased {
			target.Aliased, b.aliased = true, append(b.aliased, target.Range)
		}
		return target, here, nil
	}
	if depth > MaxDepth {
		return nil, text.Range{}, overLimit(start, fmt.Sprintf("it is nested more than %d levels deep", MaxDepth))
	}

	n := &Node{source: b.source, InFlow: inFlow, size: 1 + len(from.Value)}
	if from.Style&yaml.TaggedStyle != 0 {
		n.Tag = from.Tag
	}
	afterProperties := b.skipProperties(from, start)
	if n.Start = start; afterProperties > start {
		n.Start = b.skipFiller(afterProperties, "")
	}
	if from.Kind == yaml.ScalarNode {
		b.scalar(n, from, afterProperties)
	} else if err := b.collection(n, from, depth); err != nil {
		return nil, text.Range{}, err
	}
	if n.size > MaxExpandedSize {
		return nil, text.Range{},
			overLimit(n.Start, fmt.Sprintf("its aliases expand to more than %d MiB", MaxExpandedSize>>20))
	}
	if from.Anchor != "" {
		b.anchored[from], n.Anchored = n, true
	}
	return n, text.Range{Start: start, End: n.End}, nil
}

func overLimit(at int, why string) *Error {
	return &Error{Range: text.Range{Start: at, End: at}, Message: why, OverLimit: true}
}

func (b *builder) collection(n *Node, from *yaml.Node, depth int) *Error {
	n.Kind, n.Style, n.End = Sequence, Block, n.Start
	if from.Kind == yaml.MappingNode {
		n.Kind = Mapping
	}
	if from.Style&yaml.FlowStyle != 0 {
		n.Style = Flow
	}
	for i, content := range from.Content {
		child, here, err := b.build(content, depth+1, n.Style == Flow)
		if err != nil {
			return err
		}
		n.size += child.size
		n.End = max(n.End, here.End)
		switch {
		case n.Kind == Sequence:
			n.Items = append(n.Items, child)
		case i%2 == 0:
			n.Entries = append(n.Entries, &Entry{Key: child, Range: here})
		default:
			entry := n.Entries[i/2]
			entry.Value, entry.End, entry.Alias = child, n.End, content.Kind == yaml.AliasNode
		}
	}
	// A single pair in a flow sequence, [a: b], is a mapping with no braces.
	if n.Style == Flow && n.Start < len(b.s) && strings.ContainsRune("[{", rune(b.s[n.Start])) {
		n.End = min(b.skipFiller(max(n.End, n.Start+1), ",")+1, len(b.s))
	}
	return nil
}

func (b *builder) scalar(n *Node, from *yaml.Node, afterProperties int) {
	n.Value = from.Value
	switch {
	case from.Style&yaml.DoubleQuotedStyle != 0:
		n.Style, n.End = DoubleQuoted, b.closingQuote(n.Start, '"', `\`)
	case from.Style&yaml.SingleQuotedStyle != 0:
		n.Style, n.End = SingleQuoted, b.closingQuote(n.Start, '\'', `''`)
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style, n.End = Block, skip(b.s, n.Start, "|>+-123456789")
		if content := strings.Trim(n.Value, whiteSpace); content != "" {
			n.End = b.endOfContent(endOfLine(b.s, n.Start), content)
		}
	case n.Value == "":
		n.Range = text.Range{Start: afterProperties, End: afterProperties}
	default:
		n.End = b.endOfContent(n.Start, n.Value)
	}
}

// endOfContent returns where an unquoted scalar ends. Its text differs from
// its content only in white space.
func (b *builder) endOfContent(at int, content string) int {
	if strings.HasPrefix(b.s[at:], content) {
		return at + len(content)
	}
	isSpace := func(char rune) bool { return strings.ContainsRune(whiteSpace, char) }
	for word := range strings.FieldsFuncSeq(content, isSpace) {
		if gap := strings.Index(b.s[at:], word); gap >= 0 {
			at += gap + len(word)
		}
	}
	return at
}

// closingQuote returns the offset after the quote that closes the one at start.
func (b *builder) closingQuote(start int, quote byte, escape string) int {
	for at := start + 1; at < len(b.s); at++ {
		if strings.HasPrefix(b.s[at:], escape) {
			at++
		} else if b.s[at] == quote {
			return at + 1
		}
	}
	return len(b.s)
}

// skipProperties returns the offset after a node's anchor and tag.
func (b *builder) skipProperties(from *yaml.Node, at int) int {
	// The parser does not report a bare !, but no scalar's own text starts with one.
	anchored, tagged := from.Anchor != "", from.Style&yaml.TaggedStyle != 0 || from.Value != ""
	for anchored || tagged {
		switch at = b.skipFiller(at, ""); {
		case anchored && strings.HasPrefix(b.s[at:], "&"):
			at, anchored = min(at+1+len(from.Anchor), len(b.s)), false
		case strings.HasPrefix(b.s[at:], "!"):
			at, tagged = nextOf(b.s, at, whiteSpace), false
		default:
			return at
		}
	}
	return at
}

// skipFiller skips white space, comments and the bytes in also.
func (b *builder) skipFiller(at int, also string) int {
	for {
		if at = skip(b.s, at, whiteSpace+also); !strings.HasPrefix(b.s[at:], "#") {
			return at
		}
		at = endOfLine(b.s, at)
	}
}
