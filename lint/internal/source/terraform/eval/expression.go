package eval

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A Scope is the set of names that an expression can use.
type Scope struct {
	run *Run
	// module is nil in a template file, which has only its variables.
	module    *Module
	variables *Value

	name  string
	value *Value
	outer *Scope
}

func (s *Scope) with(name string, value *Value) *Scope {
	return &Scope{run: s.run, module: s.module, variables: s.variables, name: name, value: value, outer: s}
}

func (s *Scope) bound(name string) *Value {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.value
		}
	}
	return nil
}

// Eval evaluates an expression. One that fails is unknown, and a problem of the run.
func (s *Scope) Eval(e config.Expr) *Value {
	r, at := s.run, e.Place()
	if r.depth >= maxDepth {
		r.exceed(at, "expressions and references nest deeper than %d levels", maxDepth)
	}
	if !r.spend(1, at) {
		return unknown(at)
	}
	r.depth++
	v := s.eval(e, at)
	if r.depth--; v.size > maxValueSize {
		r.spend(v.size, at)
	}
	if r.IsExhausted() {
		return unknown(at)
	}
	return v
}

func (s *Scope) eval(e config.Expr, at text.Place) *Value {
	part := e.Source.Expr
	switch syntax := e.Syntax.(type) {
	case *hclsyntax.LiteralValueExpr:
		return literal(syntax.Val, e)
	case *hclsyntax.TemplateExpr:
		return s.stringLiteral(e, syntax)
	case *hclsyntax.TemplateWrapExpr:
		return s.Eval(part(syntax.Wrapped))
	case *hclsyntax.ParenthesesExpr:
		return s.Eval(part(syntax.Expression))
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(syntax.Wrapped); name != "" && !syntax.ForceNonLiteral {
			return bareKey(name, e.Part)
		}
		return s.Eval(part(syntax.Wrapped))
	case *hclsyntax.TupleConsExpr:
		return s.list(e)
	case *hclsyntax.ObjectConsExpr:
		return s.object(e)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(e, syntax.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.Eval(part(syntax.Source)), namesOf(syntax.Traversal), at)
	case *hclsyntax.IndexExpr:
		return s.index(s.Eval(part(syntax.Collection)), s.Eval(part(syntax.Key)), at)
	case *hclsyntax.SplatExpr:
		return s.splat(e, syntax)
	case *hclsyntax.AnonSymbolExpr:
		return s.bound(splatItem)
	case *hclsyntax.ForExpr:
		return s.forExpression(e, syntax)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(e, syntax)
	case *hclsyntax.BinaryOpExpr:
		return s.operation(e, syntax.Op, syntax.LHS, syntax.RHS)
	case *hclsyntax.UnaryOpExpr:
		return s.operation(e, syntax.Op, syntax.Val)
	case *hclsyntax.FunctionCallExpr:
		return s.call(e, syntax)
	case hclsyntax.Expression:
		return unknown(at)
	}
	return s.json(e)
}

// evalAs evaluates an expression that must have a type and must not be null.
func (s *Scope) evalAs(e config.Expr, want cty.Type) *Value { return s.as(s.Eval(e), e, want) }

func (s *Scope) as(v *Value, e config.Expr, want cty.Type) *Value {
	v, err := v.convertTo(want)
	if err != nil || v.IsNull() {
		return s.run.fail(e.Place(), "it is not a %s", want.FriendlyName())
	}
	return v
}

// integer returns a known whole number.
func (v *Value) integer() (int, bool) {
	n, err := strconv.Atoi(v.String())
	return n, err == nil
}

func (s *Scope) list(e config.Expr) *Value {
	var items []*Value
	for _, item := range e.List() {
		items = append(items, s.Eval(item))
	}
	v := tuple(items, e.Place())
	v.literal = &e
	return v
}

func (s *Scope) object(e config.Expr) *Value {
	pairs, _ := hcl.ExprMap(e.Syntax) // The callers know that it is an object.
	entries := make([]Entry, len(pairs))
	for i, pair := range pairs {
		entries[i] = Entry{s.objectKey(e.Source.Expr(pair.Key)), s.Eval(e.Source.Expr(pair.Value))}
	}
	if slices.ContainsFunc(entries, func(entry Entry) bool { return !entry.Key.IsKnown() }) {
		return unknown(e.Place())
	}
	v := object(entries, e.Place())
	v.literal, v.body = &e, e.Object()
	return v
}

func (s *Scope) reference(e config.Expr, traversal hcl.Traversal) *Value {
	at, root, rest := e.Place(), traversal.RootName(), namesOf(traversal)
	v := s.bound(root)
	switch {
	case v != nil:
	case s.module == nil && (!s.variables.IsKnown() || s.variables.lookup(root) != nil):
		v = s.variables.Get(root)
	case s.module == nil:
		return s.run.report(problem.Problem{
			Rule: rule.FileSyntax, At: at,
			Message: "Terraform reads " + root + " as a variable, and this template is given none of that name",
			Help:    "pass it to the template, or write $${ for a plain ${",
		})
	case len(rest) == 0:
		return unknown(at)
	default:
		v, rest = s.module.resolve(root, rest[0], rest[1:], at)
	}
	if v = s.traverse(v, rest, at); v.at.Span == at.Span {
		return v
	}
	s.run.spend(len(v.trail)/bytesPerStep, at)
	isOnlyUse := func() bool { return s.isOnlyUse(e, traversal, v) }
	return v.via(text.Stop{Span: at.Span, Message: "used here as " + e.String(), IsOnlyUse: isOnlyUse})
}

// namesOf returns the attributes and the indexes in a traversal.
func namesOf(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			names = append(names, retrace(step.Key, nil, text.Place{}).String())
		}
	}
	return names
}

func (s *Scope) traverse(v *Value, names []string, at text.Place) *Value {
	for _, name := range names {
		v = s.index(v, scalar(cty.StringVal(name), at), at)
	}
	return v
}

func (s *Scope) index(v, key *Value, at text.Place) *Value {
	if !v.IsKnown() || !key.IsKnown() && !v.IsNull() {
		return unknown(at)
	}
	if found := v.lookup(key.String()); found != nil && !key.IsNull() {
		return found
	}
	if v.IsList() && !v.cty.Type().IsSetType() {
		if i, ok := key.integer(); ok && i >= 0 && i < len(v.items) {
			return v.items[i].via(v.trail...)
		}
	}
	return s.run.fail(at, "the value has no such attribute or element")
}
