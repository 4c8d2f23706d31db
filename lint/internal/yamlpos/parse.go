package yamlpos

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helmvet/helmvet/lint/internal/text"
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
		target.Aliased = true
		return target, here, nil
	}
	if depth > MaxDepth {
		return nil, text.Range{}, overLimit(start, fmt.Sprintf("it is nested more than %d levels deep", MaxDepth))
	}

	n := &Node{source: b.source, InFlow: inFlow, size: 1 + len(from.Value)}
	n.Start = start
	if from.Style&yaml.TaggedStyle != 0 {
		n.Tag = from.Tag
	}
	if from.Anchor != "" || n.Tag != "" {
		n.Start = b.skipProperties(start)
	}
	if from.Kind == yaml.ScalarNode {
		b.scalar(n, from, start)
	} else if err := b.collection(n, from, depth); err != nil {
		return nil, text.Range{}, err
	}
	if n.size > MaxExpandedSize {
		return nil, text.Range{}, overLimit(n.Start, fmt.Sprintf("its aliases expand to more than %d MiB", MaxExpandedSize>>20))
	}
	if from.Anchor != "" {
		b.anchored[from] = n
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

func (b *builder) scalar(n *Node, from *yaml.Node, propertiesStart int) {
	n.Value = from.Value
	switch {
	case from.Style&yaml.DoubleQuotedStyle != 0:
		n.Style, n.End = DoubleQuoted, b.closingQuote(n.Start, '"', `\`)
	case from.Style&yaml.SingleQuotedStyle != 0:
		n.Style, n.End = SingleQuoted, b.closingQuote(n.Start, '\'', `''`)
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style, n.End = Block, min(n.Start+1, len(b.s))
		if content := strings.TrimSpace(n.Value); content != "" {
			n.End = b.endOfContent(endOfLine(b.s, n.Start), content)
		}
	case n.Value == "":
		n.Range = text.Range{Start: propertiesStart, End: propertiesStart}
	default:
		n.End = b.endOfContent(n.Start, n.Value)
	}
}

// endOfContent returns where an unquoted scalar ends, given its content.
func (b *builder) endOfContent(start int, content string) int {
	if strings.HasPrefix(b.s[start:], content) {
		return start + len(content)
	}
	ranges := text.Quoting{}.Align(b.s[start:], content)
	return start + ranges[len(ranges)-1].End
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

// skipProperties skips an anchor and a tag.
func (b *builder) skipProperties(at int) int {
	for at < len(b.s) && (b.s[at] == '&' || b.s[at] == '!') {
		length := strings.IndexAny(b.s[at:], " \t\r\n")
		if length < 0 {
			return len(b.s)
		}
		at = b.skipFiller(at+length, "")
	}
	return at
}

// skipFiller skips white space, comments and the bytes in also.
func (b *builder) skipFiller(at int, also string) int {
	for ; at < len(b.s); at++ {
		if b.s[at] == '#' {
			at = endOfLine(b.s, at) - 1
		} else if !strings.ContainsRune(" \t\r\n"+also, rune(b.s[at])) {
			break
		}
	}
	return at
}

// endOfLine returns the offset of the next line end, or the end of s.
func endOfLine(s string, at int) int {
	if length := strings.IndexAny(s[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(s)
}

func startOfLine(s string, at int) int { return strings.LastIndexAny(s[:at], "\r\n") + 1 }
