package provider

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// checkMetadata finds helm_release.NAME.metadata[0], which was a list until 3.0.0.
func (r *report) checkMetadata(body *config.Body) {
	for _, attribute := range body.Attributes {
		syntax, isNative := attribute.Value.Syntax.(hclsyntax.Expression)
		if !isNative {
			continue
		}
		var caught hcl.Range // by the outermost try or can so far
		// It returns only what the function does.
		_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			if caught.ContainsOffset(node.Range().Start.Byte) {
				return nil
			}
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && (call.Name == "try" || call.Name == "can") {
				caught = call.Range()
			} else if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
				r.checkMetadataIndex(reference.Traversal, attribute.Value.Source)
			}
			return nil
		})
	}
	for _, block := range body.Blocks {
		r.checkMetadata(block.Body)
	}
}

func (r *report) checkMetadataIndex(reference hcl.Traversal, source *config.Source) {
	if reference.RootName() != "helm_release" || len(reference) < 4 {
		return
	}
	steps := reference[2:]
	if _, isInstance := steps[0].(hcl.TraverseIndex); isInstance && len(steps) > 2 {
		steps = steps[1:]
	}
	name, _ := steps[0].(hcl.TraverseAttr)
	index := source.Part(steps[1].SourceRange())
	if name.Name == "metadata" && (index.String() == "[0]" || index.String() == ".0") {
		r.add(problem.Problem{
			Rule: rule.ProviderSyntax, At: index.Place(), Related: r.selectedHere(),
			Message: fmt.Sprintf("in %s, the metadata of a release is an object and has no item 0", r.name),
			Fixes:   fix("Remove the index", true, func(change *config.Change) { change.Replace(index, "") }),
		})
	}
}
