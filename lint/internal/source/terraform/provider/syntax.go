package provider

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/text"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A nested argument is a block up to 2.x, and an attribute from 3.0.0.
type nested struct {
	block, attribute string
	isList           bool
}

var nestedArguments = []nested{
	{"set", "set", true},
	{"set_list", "set_list", true},
	{"set_sensitive", "set_sensitive", true},
	{"set_wo", "set_wo", true},
	{"registry", "registries", true},
	{"postrender", "postrender", false},
	{"kubernetes", "kubernetes", false},
	{"experiments", "experiments", false},
}

// newerArguments are those of a release that only some versions take.
var newerArguments = []struct {
	name  string
	needs trait
	since string
}{
	{"set_list", setList, "2.10.0 or later"},
	{"set_wo", attributes, "3.0.0 or later"},
	{"set_wo_revision", attributes, "3.0.0 or later"},
	{"upgrade_install", upgradeInstall, "2.15.0 to 2.17.0, or 3.1.0 or later"},
	{"take_ownership", takeOwnership, "3.1.0 or later"},
}

// IsRelease reports whether a block is a helm_release or a helm_template.
func IsRelease(block *config.Block) bool {
	return block.Type == "resource" && block.Label(0) == "helm_release" ||
		block.Type == "data" && block.Label(0) == "helm_template"
}

// CheckModule finds what Terraform refuses before it evaluates anything, and
// what is left of Helm 2.
func CheckModule(module *config.Module, versions Versions) []problem.Problem {
	r := &report{Versions: versions}
	for _, block := range module.Blocks {
		if IsRelease(block) || block.Type == "provider" && block.Label(0) == "helm" {
			r.checkNested(block.Body)
		}
		if IsRelease(block) {
			r.checkNewer(block)
		}
		r.checkLeftovers(block)
	}
	for _, file := range module.Files {
		if versions.all(attributes) && file.Source.Syntax != nil && strings.Contains(file.String(), ".metadata") {
			r.checkMetadata(file.Source)
		}
	}
	return r.problems
}

// accepting returns those of the versions that accept the syntax of a body,
// which may be nil.
func (v Versions) accepting(body *config.Body) Versions {
	if body == nil || !body.IsBlock() {
		return v
	}
	for _, argument := range nestedArguments {
		if len(body.Nested(argument.block)) > 0 {
			v = v.where(attributes, false)
		} else if body.Attribute(argument.attribute) != nil {
			v = v.where(attributes, true)
		}
	}
	if len(body.Nested("set_string")) > 0 {
		v = v.where(setString, true)
	}
	return v
}

func (r *report) checkNested(body *config.Body) {
	for _, argument := range nestedArguments {
		blocks, attribute := body.Nested(argument.block), body.Attribute(argument.attribute)
		switch {
		case len(blocks) > 0 && r.newest().has(attributes):
			r.refuseBlocks(argument, blocks)
		// JSON has one syntax for both, and so had the Terraform of Tiller's days.
		case attribute != nil && body.IsBlock() && r.none(attributes|tiller) && argument.block != "set_wo":
			r.add(problem.Problem{
				Rule: rule.ProviderSyntax, At: attribute.Key.Place(), Related: r.selectedHere(),
				Message: fmt.Sprintf("%s is an attribute here, but %s takes it as a block", attribute.Name, r.name),
				Help:    fmt.Sprintf("write %s { … }, or upgrade the provider to 3.x", argument.block),
			})
		}
	}
}

func (r *report) refuseBlocks(argument nested, blocks []*config.Block) {
	form, change := argument.attribute+" = { … }", config.MakeObject(blocks[0])
	if argument.isList {
		form, change = argument.attribute+" = [{ … }]", config.MakeList(argument.attribute, blocks)
	}
	p := problem.Problem{
		Rule: rule.ProviderSyntax, At: blocks[0].Header.Place(), Related: r.selectedHere(),
		Message: fmt.Sprintf("%s is a block here, but %s takes it as an attribute", argument.block, r.name),
		Help:    fmt.Sprintf("write %s, or keep the provider at ~> 2.17", form),
	}
	if r.all(attributes) {
		p.Fixes = change.Fix("Write it as an attribute", true)
	} else {
		p.Severity, p.Help = lint.Info, "commit .terraform.lock.hcl, or keep the provider at ~> 2.17"
		p.Message = fmt.Sprintf("%s is a block here, which provider 3.x refuses, and nothing stops `terraform init` from choosing 3.x", argument.block)
	}
	r.add(p)
}

func (r *report) checkNewer(block *config.Block) {
	lacks := func(at config.Part, name, since string) {
		r.add(problem.Problem{
			Rule: rule.ProviderSyntax, At: at.Place(), Related: r.selectedHere(),
			Message: fmt.Sprintf("%s does not have %s", r.name, name), Help: "it needs provider " + since,
		})
	}
	if block.Type == "data" && r.none(templateDataSource) {
		lacks(block.Header, "helm_template", "2.2.0 or later")
	}
	for _, newer := range newerArguments {
		switch attribute, blocks := block.Attribute(newer.name), block.Nested(newer.name); {
		case !r.none(newer.needs):
		case attribute != nil:
			lacks(attribute.Key, newer.name, newer.since)
		case len(blocks) > 0:
			lacks(blocks[0].Header, newer.name, newer.since)
		}
	}
}

var metadataItem = regexp.MustCompile(`^helm_release\.[\w-]+(?:\[[^]]*\]|\.\d+)?\.metadata(\[0\]|\.0\b)`)

// checkMetadata finds helm_release.NAME.metadata[0], which was a list until 3.0.0.
func (r *report) checkMetadata(file *config.Source) {
	var caught hcl.Range // by the outermost try or can so far
	// It returns only what the function does.
	_ = hclsyntax.VisitAll(file.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		_, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		part := file.Part(node.Range())
		switch match := metadataItem.FindStringSubmatchIndex(part.String()); {
		case caught.ContainsOffset(part.Start):
		case isCall && (call.Name == "try" || call.Name == "can"):
			caught = call.Range()
		case isReference && match != nil:
			part.Range = text.Range{Start: part.Start + match[2], End: part.Start + match[3]}
			r.add(problem.Problem{
				Rule: rule.ProviderSyntax, At: part.Place(), Related: r.selectedHere(),
				Message: fmt.Sprintf("in %s, the metadata of a release is an object and has no item 0", r.name),
				Fixes:   part.Replace("").Fix("Remove the index", true),
			})
		}
		return nil
	})
}
