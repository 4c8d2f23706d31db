package provider

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// moveToValues gives in values what no entry of set can say plainly.
func (b *builder) moveToValues(e *entry, with values.Assignment) ([]text.Edit, bool) {
	body, resource := e.object.Body(), b.Arguments.Body()
	path, _ := values.ParsePath(with.Key)
	spelt := e.expressionFor(with)
	// A plan prints values, so a secret has to stay where it is.
	if spelt == "" || path.HasIndex() || e.kind != "set" || e.repeated || body.HasComment() || resource == nil ||
		!resource.Holds(body.Place()) {
		return nil, false
	}
	for _, step := range slices.Backward(path) {
		spelt = "{ " + config.Key(step.Key) + " = " + spelt + " }"
	}
	item := "yamlencode(" + spelt + ")"

	var change config.Change
	old, set := body.Whole(), resource.Attribute("set")
	isAlone := body.IsBlock() && body.Header.String() == "set"
	isEntry := func(item config.Expr) bool { return item.Range == body.Range }
	if !isAlone && (set == nil || !slices.ContainsFunc(set.Value.List(), isEntry)) {
		return nil, false
	}
	if !isAlone && len(set.Value.List()) == 1 && !set.Whole().HasComment() {
		old, isAlone = set.Whole(), true
	}
	switch given := resource.Attribute("values"); {
	case given == nil && isAlone:
		change.Replace(old, "values = ["+item+"]")
	case given == nil:
		change.InsertBefore(set.Key, "values = ["+item+"]")
		change.Remove(old)
	default:
		change.Append(given.Value, item)
		change.Remove(old)
	}
	return change.Edits()
}

// expressionFor returns HCL for the value of an assignment, or "". It keeps the entry's own expression.
func (e *entry) expressionFor(with values.Assignment) string {
	use, name := e.object.Body().Attribute("value"), e.object.Body().Attribute("name")
	if use == nil || name == nil || name.Value.Literal() == "" {
		return ""
	}
	var value any = with.Value
	if with.Syntax == lint.SetJSON && json.Unmarshal([]byte(with.Value), &value) != nil {
		return ""
	}
	call, isCall := use.Value.Syntax.(*hclsyntax.FunctionCallExpr)
	isEncoded := isCall && len(call.Args) == 1 && (call.Name == "jsonencode" || call.Name == "yamlencode")
	switch isLiteral := use.Value.Literal() != ""; {
	case isLiteral && with.Syntax == lint.SetLiteral:
		return "" // A backslash or two in place are the smaller change.
	case isLiteral:
		return config.Spell(value)
	case value == e.value.String():
		return use.Value.String()
	case isEncoded:
		return use.Value.Source.Expr(call.Args[0]).String()
	case with.Value == e.value.String():
		return "jsondecode(" + use.Value.String() + ")"
	}
	return ""
}
