package provider

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// checkMetadata finds helm_release.NAME.metadata[0], which was a list until 3.0.0.
func (r *report) checkMetadata(file *config.Body) {
	for _, attribute := range file.Attributes {
		if syntax, ok := attribute.Value.Syntax.(hclsyntax.Expression); ok {
			// It returns only what the finder does.
			_ = hclsyntax.Walk(syntax, &metadataFinder{report: r, source: attribute.Value.Source})
		}
	}
	for _, block := range file.Blocks {
		r.checkMetadata(block.Body)
	}
}

type metadataFinder struct {
	*report
	source *config.Source
	// caught counts the calls of try and can around the node.
	caught int
}

func catches(node hclsyntax.Node) bool {
	call, ok := node.(*hclsyntax.FunctionCallExpr)
	return ok && (call.Name == "try" || call.Name == "can")
}

func (f *metadataFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if catches(node) {
		f.caught++
	}
	reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
	if !ok || f.caught > 0 || reference.Traversal.RootName() != "helm_release" || len(reference.Traversal) < 4 {
		return nil
	}
	steps := reference.Traversal[2:]
	at := slices.IndexFunc(steps, func(step hcl.Traverser) bool { _, isName := step.(hcl.TraverseAttr); return isName })
	if at < 0 || at+1 == len(steps) {
		return nil
	}
	name, _ := steps[at].(hcl.TraverseAttr)
	index := f.source.Part(steps[at+1].SourceRange())
	if name.Name == "metadata" && (index.String() == "[0]" || index.String() == ".0") {
		f.add(problem.Problem{
			Rule: rule.ProviderSyntax, At: index.Place(), Related: f.selectedHere(),
			Message: fmt.Sprintf("in %s, the metadata of a release is an object and has no item 0", f.name),
			Fixes:   fix("Remove the index", true, func(change *config.Change) { change.Replace(index, "") }),
		})
	}
	return nil
}

func (f *metadataFinder) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if catches(node) {
		f.caught--
	}
	return nil
}
