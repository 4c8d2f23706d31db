package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Mentions counts the references that can read some of what another one does:
// local.a and local.a.b can read local.a.b, and local.a.c cannot. Unless near is
// the zero Part, only the top-level block around it counts. Nothing is known of JSON.
func (s *Source) Mentions(reference hcl.Traversal, near Part) (count int, isKnown bool) {
	within := s.Syntax
	if within == nil {
		return 0, false
	}
	if file, isFile := within.(*hclsyntax.Body); isFile && near.Source != nil {
		for _, block := range file.Blocks {
			if block.Range().ContainsOffset(near.Start) {
				within = block
			}
		}
	}
	_ = hclsyntax.VisitAll(within, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor returns none.
		other, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if isReference && overlap(reference, other.Traversal) {
			count++
		}
		return nil
	})
	return count, true
}

// overlap reports whether two references agree in each name that both have.
func overlap(a, b hcl.Traversal) bool {
	for i := 1; i < min(len(a), len(b)); i++ {
		one, isName := a[i].(hcl.TraverseAttr)
		if other, bothAreNames := b[i].(hcl.TraverseAttr); isName && bothAreNames && one.Name != other.Name {
			return false
		}
	}
	return a.RootName() == b.RootName()
}
