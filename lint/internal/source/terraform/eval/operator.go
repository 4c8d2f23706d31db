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

func (s *Scope) binary(e config.Expr, syntax *hclsyntax.BinaryOpExpr) *Value {
	left, right := e.Source.Expr(syntax.LHS), e.Source.Expr(syntax.RHS)
	if syntax.Op != hclsyntax.OpLogicalAnd && syntax.Op != hclsyntax.OpLogicalOr {
		return s.newCall("the operator", e.Place(), s.Eval(left), s.Eval(right)).apply(syntax.Op.Impl)
	}
	// Either side can decide alone, even if the other is unknown.
	decisive := cty.BoolVal(syntax.Op == hclsyntax.OpLogicalOr)
	result := decisive.Not()
	for _, side := range []config.Expr{left, right} {
		switch v := s.evalAs(side, cty.Bool); {
		case !v.IsKnown():
			result = cty.UnknownVal(cty.Bool)
		case v.cty.RawEquals(decisive):
			return scalar(decisive, e.Place())
		}
	}
	return scalar(result, e.Place())
}

func (s *Scope) unary(e config.Expr, syntax *hclsyntax.UnaryOpExpr) *Value {
	v := s.newCall("the operator", e.Place(), s.Eval(e.Source.Expr(syntax.Val))).apply(syntax.Op.Impl)
	if _, isLiteral := syntax.Val.(*hclsyntax.LiteralValueExpr); isLiteral && v.IsKnown() {
		return literal(v.cty, e)
	}
	return v
}
