// Package yamlpos tells where things are in YAML text. It gives positions
// only: what the text means to Helm is for Helm's own parser to say.
package yamlpos

import (
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// Kind is the kind of a node.
type Kind int

// The kinds of nodes. An alias is the node that it names.
const (
	Scalar Kind = iota
	Mapping
	Sequence
)

// Style is the way in which a node is written.
type Style int

// The styles. Mappings and sequences are Block or Flow.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block // indented; for a scalar, after | or >
	Flow  // in brackets or braces
)

// A Node is a scalar, a mapping or a sequence. The methods that lead to other
// nodes or read a scalar accept a nil Node, so look-ups can be chained.
type Node struct {
	Kind  Kind
	Style Style
	// Range covers the node without its anchor and tag.
	text.Range
	// Value is the content of a scalar, before any typing.
	Value string
	// Tag is the tag written before the node, such as !!str, if any.
	Tag string
	// Entries are a mapping's own entries as written, merge keys and
	// duplicates included.
	Entries []*Entry
	Items   []*Node
	// Anchored says that the node has an anchor, and Aliased that an alias names it.
	Anchored, Aliased bool
	// InFlow says that the node stands inside brackets or braces.
	InFlow bool

	source *text.Text
	size   int // in bytes, with aliases expanded
}

// An Entry is a key and its value in a mapping.
type Entry struct {
	Key, Value *Node
	// Range runs from the key to the end of the value, or of the alias to it.
	text.Range
	// Alias says that the value is written elsewhere.
	Alias bool
}

// IsMerge reports whether the entry is a merge key, "<<".
func (e *Entry) IsMerge() bool { return e.Key.Style == Plain && e.Key.Value == "<<" }

// Merged returns a mapping's entries with merge keys expanded, in the order
// in which Helm's parser assigns them: of two with one key, the later wins.
func (n *Node) Merged() []*Entry {
	if n == nil {
		return nil
	}
	if !slices.ContainsFunc(n.Entries, (*Entry).IsMerge) {
		return n.Entries
	}
	var merged []*Entry
	for _, entry := range n.Entries {
		if !entry.IsMerge() {
			merged = append(merged, entry)
			continue
		}
		merged = append(merged, entry.Value.Merged()...)
		for _, item := range slices.Backward(entry.Value.Items) {
			merged = append(merged, item.Merged()...)
		}
	}
	return merged
}

// Entry returns the entry in force for key, or nil.
func (n *Node) Entry(key string) *Entry {
	for _, entry := range slices.Backward(n.Merged()) {
		if entry.Key.Value == key {
			return entry
		}
	}
	return nil
}

// Get follows keys down through mappings. It returns nil if one is absent.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		entry := n.Entry(key)
		if entry == nil {
			return nil
		}
		n = entry.Value
	}
	return n
}

// List returns a sequence's items, and nothing for any other node.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// IsNull reports whether the node is absent, empty or null.
func (n *Node) IsNull() bool {
	return n == nil || n.Kind == Scalar && n.Style == Plain &&
		slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Value)
}

// String returns a scalar's content, and "" for null or any other node.
func (n *Node) String() string {
	if n.IsNull() {
		return ""
	}
	return n.Value
}

// Raw returns the node as it is written.
func (n *Node) Raw() text.Text { return n.source.Slice(n.Start, n.End) }

// Place returns where the user wrote the node.
func (n *Node) Place() text.Place {
	if n == nil {
		return text.Place{}
	}
	return n.source.Locate(n.Range)
}

// Indent returns the column at which the node starts, counted from 0.
func (n *Node) Indent() int { return n.Start - startOfLine(n.source.String(), n.Start) }

// Document returns a mapping that is part of a larger file, such as the
// inline values of a manifest, as YAML text of its own. Aliases to anchors
// outside it do not resolve in the result.
func (n *Node) Document() text.Text {
	if n.IsNull() {
		return text.Text{}
	}
	s, end := n.source.String(), n.End
	// The line breaks after a block scalar at the very end are part of it.
	if n.Style == Block {
		if end = skip(s, end, " \t\r\n"); end < len(s) {
			end = max(startOfLine(s, end), n.End)
		}
	}
	return text.Concat(text.Plain(strings.Repeat(" ", n.Indent())), n.source.Slice(n.Start, end))
}
