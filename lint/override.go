package lint

import "iter"

// Syntax is one of the notations in which Helm takes values, named by its
// flag. Every deploy tool ends up handing Helm one of these.
type Syntax string

// The syntaxes, in the order in which Helm's command line applies them.
const (
	YAML       Syntax = "--values"
	SetJSON    Syntax = "--set-json"
	Set        Syntax = "--set"
	SetString  Syntax = "--set-string"
	SetFile    Syntax = "--set-file"
	SetLiteral Syntax = "--set-literal"
)

// An Override is one node of the values that the user gave, after all layers
// were merged and before the chart's defaults come in.
type Override struct {
	Path  Path
	Value any

	Parent *Override
	// Children are a map's entries in the order written, or a list's items.
	Children []*Override

	// Syntax is that of the last layer to write the value.
	Syntax Syntax
	// KeyText and Text are the last step of the path and the value as Helm
	// received them, with quotes and escapes: 1.10 where Value is 1.1. Text is
	// empty for a map or list that is only implied by longer keys.
	KeyText, Text string
	// Earlier is what an earlier layer had at this path. It has no Children.
	Earlier *Override

	// Anchor says that the value carries a YAML anchor, so that it may be there only for aliases.
	Anchor bool
	// Unknown says that Value is a stand-in for something known only at deploy time.
	Unknown bool
	// Secret says that the value must not be shown.
	Secret bool
}

// Shape returns the shape of the override's value.
func (o *Override) Shape() Shape { return ShapeOf(o.Value) }

// All yields every override beneath o, each before its own children.
func (o *Override) All() iter.Seq[*Override] {
	return func(yield func(*Override) bool) { o.walk(yield) }
}

func (o *Override) walk(yield func(*Override) bool) bool {
	for _, child := range o.Children {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// A Change is a different way to write an override.
type Change struct {
	// Override is nil for a Value that is set anew, at MoveTo.
	Override *Override
	// MoveTo, if set, is a new path for the override. With Keeps, it also stays where it is.
	MoveTo Path
	Keeps  bool
	// Value is the new value. An override that is moved keeps its own if this is nil.
	Value any
	// Removes takes the override away.
	Removes bool
	// Absorbs are overrides that go, since their text becomes part of the new value.
	Absorbs []*Override
}

// Path returns where the value is after the change.
func (c Change) Path() Path {
	if c.MoveTo != nil {
		return c.MoveTo
	}
	return c.Override.Path
}
