// Package config reads Terraform's files into modules, and spells edits to
// them. It evaluates nothing.
package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// A Dialect is one of the notations that Terraform reads.
type Dialect int

// The dialects.
const (
	Native Dialect = iota
	// JSON holds a template in each string.
	JSON
	// Data is JSON whose strings mean what they say.
	Data
)

// A Source is the text in which the ranges of parsed expressions count: a
// file, or a string that holds HCL.
type Source struct {
	Text    text.Text
	Dialect Dialect
	// Syntax is all of a source in the native dialect, and nil in any other.
	Syntax hclsyntax.Node
}

// A Part is a range of a source.
type Part struct {
	Source *Source
	text.Range
}

// Part returns the part of s that HCL calls r.
func (s *Source) Part(r hcl.Range) Part {
	end := min(r.End.Byte, len(s.Text.String()))
	return Part{s, text.Range{Start: min(r.Start.Byte, end), End: end}}
}

func (p Part) String() string { return p.Of(p.Source.Text.String()) }

// Text returns the part as it is written.
func (p Part) Text() text.Text { return p.Source.Text.Slice(p.Start, p.End) }

// Place returns where the user wrote the part.
func (p Part) Place() text.Place { return p.Source.Text.Locate(p.Range) }

// An Expr is an expression that has not been evaluated.
type Expr struct {
	Part
	Syntax hcl.Expression
}

// Expr ties an expression to the source from which it was parsed.
func (s *Source) Expr(syntax hcl.Expression) Expr { return Expr{s.Part(syntax.Range()), syntax} }

// Literal returns the value of a plain string, and "" for anything else.
func (e Expr) Literal() string {
	template, isTemplate := e.Syntax.(*hclsyntax.TemplateExpr)
	if isTemplate && template.IsStringLiteral() || e.Source.Dialect != Native {
		if value, _ := e.Syntax.Value(nil); value.Type() == cty.String {
			return value.AsString()
		}
	}
	return ""
}

// Reference returns the name, such as helm.staging, that e consists of, without quotes or an index.
func (e Expr) Reference() string {
	name, _, _ := strings.Cut(e.String(), "[")
	return cmp.Or(e.Literal(), name)
}

// List returns the items of a list that is written out.
func (e Expr) List() []Expr {
	items, _ := hcl.ExprList(e.Syntax) // Anything else has no items.
	list := make([]Expr, len(items))
	for i, item := range items {
		list[i] = e.Source.Expr(item)
	}
	return list
}

// Object returns the members of an object that is written out, or nil. A
// key that is computed has its expression as its name.
func (e Expr) Object() *Body {
	pairs, diagnostics := hcl.ExprMap(e.Syntax)
	if diagnostics.HasErrors() {
		return nil
	}
	body := &Body{Part: e.Part}
	for _, pair := range pairs {
		key := e.Source.Expr(pair.Key)
		if wrapper, ok := pair.Key.(*hclsyntax.ObjectConsKeyExpr); ok && !wrapper.ForceNonLiteral {
			key = e.Source.Expr(wrapper.Wrapped)
		}
		body.Attributes = append(body.Attributes, &Attribute{
			Name: key.Reference(), Key: key.Part, Value: e.Source.Expr(pair.Value),
		})
	}
	return body
}

// A Body is the content of a file, a block or an object. Its Part includes
// the braces. The methods that look things up accept a nil Body.
type Body struct {
	Part
	// Attributes and Blocks are in the order written.
	Attributes []*Attribute
	Blocks     []*Block
	// Header is the type and labels of a block. It is the zero Part otherwise.
	Header Part
}

// An Attribute is a name with an expression.
type Attribute struct {
	Name  string
	Key   Part
	Value Expr
}

// A Block is a body with a type and labels.
type Block struct {
	Type   string
	Labels []string
	*Body
}

// Label returns label i, or "" if the block lacks it.
func (b *Block) Label(i int) string {
	if i < len(b.Labels) {
		return b.Labels[i]
	}
	return ""
}

// Makes returns the type of the blocks that b stands for, which differs from
// its own if it is dynamic.
func (b *Block) Makes() string {
	if b.Type == "dynamic" {
		return b.Label(0)
	}
	return b.Type
}

// Attribute returns the attribute of a name, or nil.
func (b *Body) Attribute(name string) *Attribute {
	if b == nil {
		return nil
	}
	for _, attribute := range slices.Backward(b.Attributes) {
		if attribute.Name == name {
			return attribute
		}
	}
	return nil
}

// Literal returns the plain string that an attribute holds, or "".
func (b *Body) Literal(name string) string {
	if attribute := b.Attribute(name); attribute != nil {
		return attribute.Value.Literal()
	}
	return ""
}

// Nested returns the blocks of a type, dynamic ones included.
func (b *Body) Nested(blockType string) []*Block {
	if b == nil {
		return nil
	}
	var nested []*Block
	for _, block := range b.Blocks {
		if block.Makes() == blockType {
			nested = append(nested, block)
		}
	}
	return nested
}

// overridden returns b with the attributes and the kinds of blocks that an
// override file gives for it.
func (b *Body) overridden(with *Body) *Body {
	merged := &Body{Part: b.Part, Header: b.Header}
	gives := func(name string) bool { return with.Attribute(name) != nil || len(with.Nested(name)) > 0 }
	merged.Attributes = slices.DeleteFunc(slices.Clone(b.Attributes), func(a *Attribute) bool { return gives(a.Name) })
	merged.Blocks = slices.DeleteFunc(slices.Clone(b.Blocks), func(block *Block) bool { return gives(block.Makes()) })
	merged.Attributes = append(merged.Attributes, with.Attributes...)
	merged.Blocks = append(merged.Blocks, with.Blocks...)
	return merged
}
