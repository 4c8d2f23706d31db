package provider

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// escapingCommas ends the call of replace that escapes them.
const escapingCommas = `, ",", "\\,")`

// guarded returns the text of an entry's value. Helm's escapes and braces must not
// go into a variable that has other uses, such as the password of a database.
// So they are written where the entry uses it, if they can be.
func (e *entry) guarded(v *eval.Value) text.Text {
	t := v.AsData()
	return text.New(t.String(), text.Origin{
		Locate: t.Locate,
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			edits, ok := t.Edit(r, with)
			if ok && !text.AnyShared(edits) {
				return edits, true
			}
			old := t.String()
			if atUse, isSpelt := e.editAtUse(old, old[:r.Start]+with+old[r.End:]).Edits(); isSpelt {
				return atUse, true
			}
			return edits, ok
		},
	})
}

// editAtUse wraps the entry's expression so that it escapes its commas, or has text around it.
func (e *entry) editAtUse(old, wanted string) config.Change {
	var open, end string
	before, after, wraps := strings.Cut(wanted, old)
	if !wraps {
		open, end = "replace(", escapingCommas
		before, after, wraps = strings.Cut(wanted, strings.ReplaceAll(old, ",", `\,`))
	}
	if !wraps || old == "" {
		return config.Impossible
	}
	if before+after != "" {
		open, end = `"`+config.Escape(before)+"${"+open, end+"}"+config.Escape(after)+`"`
	}
	return e.wrap(open, end)
}

// wrap writes HCL around the entry's value, unless a loop uses that for other entries too.
func (e *entry) wrap(before, after string) config.Change {
	if use := e.object.Body().Attribute("value"); use != nil && !e.repeated {
		return use.Value.Wrap(before, after)
	}
	return config.Impossible
}

// respell writes assignments in place of an entry, which now has a syntax.
// What would take several entries has to come as JSON, and moves to values.
func (b *builder) respell(e *entry, syntax lint.Syntax, with []values.Assignment) config.Change {
	switch {
	case e.object.Body() == nil || !b.report.newest().has(setType) || len(with) > 1:
		return config.Impossible
	case len(with) == 0:
		return e.remove()
	case with[0].Syntax == lint.SetJSON || with[0].Syntax == lint.SetLiteral:
		return b.moveToValues(e, with[0])
	case e.kind != "set" && !e.isSensitive():
		return config.Impossible
	}
	change := config.Edit(e.name.Text(), with[0].Key).And(config.Edit(e.guarded(e.value), with[0].Value))
	if with[0].Syntax != syntax {
		return change.And(e.retype(with[0].Syntax))
	}
	return change
}

func (e *entry) retype(syntax lint.Syntax) config.Change {
	body := e.object.Body()
	switch written := body.Attribute("type"); {
	case syntax == lint.SetString && e.repeated:
		return e.retypeByName()
	case syntax == lint.SetString && written == nil:
		return body.Add("type", `"string"`)
	case syntax == lint.SetString && body.Holds(e.object.Get("type").Place()):
		return e.object.Get("type").Rewrite("string")
	case syntax == lint.Set && written != nil && !e.repeated:
		return written.Whole().Remove()
	}
	return config.Impossible
}

// retypeByName makes a string of one of the entries that a loop makes.
func (e *entry) retypeByName() config.Change {
	body := e.object.Body()
	name := body.Attribute("name")
	// An expression with spaces may bind less tightly than ==.
	if name == nil || strings.ContainsAny(name.Value.String(), " ?\n") {
		return config.Impossible
	}
	condition := name.Value.String() + " == " + config.Spell(e.name.String()) + ` ? "string" : `
	if written := body.Attribute("type"); written != nil {
		return written.Value.Wrap(condition, "")
	}
	return body.Add("type", condition+`"auto"`)
}

// remove deletes an entry, provided that it holds only literals.
func (e *entry) remove() config.Change {
	body := e.object.Body()
	refers := func(attribute *config.Attribute) bool { return !attribute.Value.IsPlain() }
	if e.repeated || body.HasComment() || slices.ContainsFunc(body.Attributes, refers) ||
		body.IsBlock() && body.Header.String() != e.kind {
		return config.Impossible
	}
	return body.Whole().Remove()
}

// moveToValues gives in values what no entry can say plainly.
func (b *builder) moveToValues(e *entry, with values.Assignment) config.Change {
	body, resource := e.object.Body(), b.Arguments.Body()
	path, _ := values.ParsePath(with.Key)
	spelt := e.expressionFor(with)
	// A plan prints values, so a secret has to stay where it is.
	if spelt == "" || path.HasIndex() || e.isSensitive() || e.repeated || body.HasComment() || resource == nil ||
		!resource.Holds(body.Place()) {
		return config.Impossible
	}
	for _, step := range slices.Backward(path) {
		spelt = "{ " + config.Key(step.Key) + " = " + spelt + " }"
	}
	item := "yamlencode(" + spelt + ")"

	old, list := body.Whole(), resource.Attribute(e.kind)
	isAlone := body.IsBlock() && body.Header.String() == e.kind
	isEntry := func(item config.Expr) bool { return item.Range == body.Range }
	if !isAlone && (list == nil || !slices.ContainsFunc(list.Value.List(), isEntry)) {
		return config.Impossible
	}
	if !isAlone && len(list.Value.List()) == 1 && !list.Whole().HasComment() {
		old, isAlone = list.Whole(), true
	}
	switch given := resource.Attribute("values"); {
	case given != nil:
		return given.Value.Append(item).And(old.Remove())
	case isAlone:
		return old.Replace("values = [" + item + "]")
	}
	return resource.Add("values", "["+item+"]").And(old.Remove())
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
	case isLiteral, len(use.Value.List()) > 0 && use.Value.IsPlain():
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
