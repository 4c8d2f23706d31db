package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

func (s *Scope) conditional(e config.Expr, syntax *hclsyntax.ConditionalExpr) *Value {
	condition := s.evalAs(e.Source.Expr(syntax.Condition), cty.Bool)
	if !condition.IsKnown() {
		return unknown(e.Place())
	}
	taken, other := e.Source.Expr(syntax.TrueResult), e.Source.Expr(syntax.FalseResult)
	if !condition.IsTrue() {
		taken, other = other, taken
	}
	v := s.Eval(taken)
	if v.IsNull() || !v.IsKnown() || v.cty.Type() == cty.String {
		return v
	}
	// The result takes a type that fits both branches: 1 becomes "1" beside a string.
	alternative, _ := s.run.attempt(func() *Value { return s.Eval(other) })
	if !s.run.spend(v.size+alternative.size, e.Place()) || alternative.cty.Type() == cty.DynamicPseudoType {
		return v
	}
	return v.unified(v.cty.Type(), alternative.cty.Type())
}

// decisive holds the operand that decides alone, even if the other is unknown or fails.
var decisive = map[*hclsyntax.Operation]string{hclsyntax.OpLogicalAnd: "false", hclsyntax.OpLogicalOr: "true"}

func (s *Scope) operation(e config.Expr, op *hclsyntax.Operation, operands ...hclsyntax.Expression) *Value {
	c := s.newCall("the operator", e.Place())
	for _, operand := range operands {
		v := s.Eval(e.Source.Expr(operand))
		if word, decides := decisive[op]; decides && v.String() == word {
			return scalar(cty.BoolVal(v.IsTrue()), c.at)
		}
		c.args = append(c.args, v)
	}
	v := c.apply(op.Impl)
	if _, isLiteral := operands[0].(*hclsyntax.LiteralValueExpr); isLiteral && op == hclsyntax.OpNegate && v.IsKnown() {
		return literal(v.cty, e)
	}
	return v
}

// splatItem is the name of the element that a splat is at. HCL cannot spell it.
const splatItem = "*"

func (s *Scope) splat(e config.Expr, syntax *hclsyntax.SplatExpr) *Value {
	source := s.Eval(e.Source.Expr(syntax.Source))
	var items []*Value
	switch {
	case !source.IsKnown():
		return unknown(e.Place())
	case source.IsList():
		items = source.Items()
	case !source.IsNull():
		items = []*Value{source}
	}
	for i, item := range items {
		items[i] = s.with(splatItem, item).Eval(e.Source.Expr(syntax.Each))
	}
	v := tuple(items, e.Place())
	if source.cty.Type().IsListType() || source.cty.Type().IsSetType() {
		return v.unified(cty.List(cty.DynamicPseudoType))
	}
	return v
}

// entries returns what a loop over v goes through, unless that is unknown.
func (s *Scope) entries(v *Value, e config.Expr) ([]Entry, bool) {
	if v.IsKnown() && !v.IsCollection() {
		s.run.fail(e.Place(), "it is not a collection")
		return nil, false
	}
	return v.Entries(), v.IsKnown() && s.run.spend(len(v.items), e.Place())
}

// iterations returns a scope for each round of a for, unless they are unknown.
func (s *Scope) iterations(source *config.Source, syntax *hclsyntax.ForExpr) ([]*Scope, bool) {
	over := source.Expr(syntax.CollExpr)
	entries, isKnown := s.entries(s.Eval(over), over)
	var scopes []*Scope
	for _, entry := range entries {
		scope := s.with(syntax.KeyVar, entry.Key).with(syntax.ValVar, entry.Value)
		if syntax.CondExpr != nil {
			condition := scope.evalAs(source.Expr(syntax.CondExpr), cty.Bool)
			if isKnown = isKnown && condition.IsKnown(); !condition.IsTrue() {
				continue
			}
		}
		scopes = append(scopes, scope)
	}
	return scopes, isKnown
}

func (s *Scope) forExpression(e config.Expr, syntax *hclsyntax.ForExpr) *Value {
	at := e.Place()
	scopes, isKnown := s.iterations(e.Source, syntax)
	if !isKnown {
		return unknown(at)
	}
	items := make([]*Value, len(scopes))
	for i, scope := range scopes {
		items[i] = scope.Eval(e.Source.Expr(syntax.ValExpr))
	}
	if syntax.KeyExpr == nil {
		return tuple(items, at)
	}
	var entries []Entry
	groups := map[string][]*Value{}
	for i, scope := range scopes {
		key := scope.evalAs(e.Source.Expr(syntax.KeyExpr), cty.String)
		switch {
		case !key.IsKnown():
			return unknown(at)
		case groups[key.name()] == nil:
			entries = append(entries, Entry{key, items[i]})
		case !syntax.Group:
			return s.run.fail(at, "two items have the same key")
		}
		groups[key.name()] = append(groups[key.name()], items[i])
	}
	for i := 0; syntax.Group && i < len(entries); i++ {
		entries[i].Value = tuple(groups[entries[i].Key.name()], at)
	}
	return object(entries, at)
}
