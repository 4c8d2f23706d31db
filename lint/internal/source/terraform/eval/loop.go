package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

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
	if v.IsKnown() && !v.IsList() && !v.IsMap() {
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
