package provider

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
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
			if atUse, isSpelt := e.editAtUse(old, old[:r.Start]+with+old[r.End:]); isSpelt {
				return atUse, true
			}
			return edits, ok
		},
	})
}

// editAtUse wraps the entry's expression so that it escapes its commas, or has text around it.
func (e *entry) editAtUse(old, wanted string) ([]text.Edit, bool) {
	use := e.object.Body().Attribute("value")
	if use == nil || e.repeated || old == "" {
		return nil, false
	}
	var open, end string
	before, after, wraps := strings.Cut(wanted, old)
	if !wraps {
		open, end = "replace(", escapingCommas
		before, after, wraps = strings.Cut(wanted, strings.ReplaceAll(old, ",", `\,`))
	}
	if before+after != "" {
		open, end = `"`+config.Escape(before)+"${"+open, end+"}"+config.Escape(after)+`"`
	}
	var change config.Change
	if change.Wrap(open, use.Value.Part, end); !wraps {
		change.Refuse()
	}
	return change.Edits()
}

// respell writes assignments in place of an entry, which now has a syntax.
func (b *builder) respell(e *entry, syntax lint.Syntax, with []values.Assignment) ([]text.Edit, bool) {
	var change config.Change
	switch {
	case e.object.Body() == nil || !b.report.newest().has(setType):
		change.Refuse()
	case len(with) == 1 && (with[0].Syntax == lint.SetJSON || with[0].Syntax == lint.SetLiteral):
		return b.moveToValues(e, with[0])
	case len(with) == 1 && (e.kind == "set" || e.isSensitive()):
		if name := e.name.Text(); with[0].Key != name.String() {
			change.Include(name.Edit(name.All(), with[0].Key))
		}
		if value := e.guarded(e.value); with[0].Value != value.String() {
			change.Include(value.Edit(value.All(), with[0].Value))
		}
		if with[0].Syntax != syntax {
			e.retype(&change, with[0].Syntax)
		}
	default:
		e.rewrite(&change, with)
	}
	return change.Edits()
}

func (e *entry) retype(change *config.Change, syntax lint.Syntax) {
	body := e.object.Body()
	switch written := body.Attribute("type"); {
	case e.repeated:
		e.retypeByName(change, syntax)
	case syntax == lint.SetString && written == nil:
		change.Add(body, "type", `"string"`)
	case syntax == lint.SetString && body.Holds(e.object.Get("type").Place()):
		e.object.Get("type").Rewrite(change, "string")
	case syntax == lint.Set && written != nil:
		change.Remove(written.Whole())
	default:
		change.Refuse()
	}
}

// retypeByName gives a type to one of the entries that a loop makes.
func (e *entry) retypeByName(change *config.Change, syntax lint.Syntax) {
	body := e.object.Body()
	name := body.Attribute("name")
	// An expression with spaces may bind less tightly than ==.
	if syntax != lint.SetString || name == nil || strings.ContainsAny(name.Value.String(), " ?\n") {
		change.Refuse()
		return
	}
	condition := name.Value.String() + " == " + config.Spell(e.name.String()) + ` ? "string" : `
	if written := body.Attribute("type"); written != nil {
		change.Wrap(condition, written.Value.Part, "")
	} else {
		change.Add(body, "type", condition+`"auto"`)
	}
}

// rewrite replaces the whole entry, provided that it holds only literals.
func (e *entry) rewrite(change *config.Change, with []values.Assignment) {
	body, kind := e.object.Body(), e.kind
	for _, attribute := range body.Attributes {
		if len(attribute.Value.Syntax.Variables()) > 0 {
			change.Refuse()
		}
	}
	if kind == "set_list" && body.IsBlock() {
		kind = "set"
	}
	if e.repeated || kind == "set_list" || kind == "set_string" || body.HasComment() ||
		body.IsBlock() && body.Header.String() != e.kind {
		change.Refuse()
	}
	bodies := make([][]config.Member, len(with))
	for i, assignment := range with {
		bodies[i] = []config.Member{
			{Name: "name", Value: config.Spell(assignment.Key)}, {Name: "value", Value: config.Spell(assignment.Value)},
		}
		if assignment.Syntax == lint.SetString {
			bodies[i] = append(bodies[i], config.Member{Name: "type", Value: `"string"`})
		} else if assignment.Syntax != lint.Set {
			change.Refuse()
		}
	}
	change.Rewrite(body, kind, bodies)
}

// listFixes are for an entry that has a list as its value, and takes a string.
func (b *builder) listFixes(e *entry) []problem.Fix {
	body := e.object.Body()
	if body == nil || e.repeated {
		return nil
	}
	joined := wrapArgument(e.object, "value", "Join the items in braces", `"{${join(",", `, `)}}"`)
	if e.kind != "set" || !b.report.all(setList) || body.Attribute("type") != nil {
		return joined
	}
	name := body.Header
	if !body.IsBlock() {
		// The attribute can change its name only if this is its one entry.
		set := b.Arguments.Body().Attribute("set")
		if set == nil || len(set.Value.List()) != 1 || b.Arguments.Body().Attribute("set_list") != nil {
			return joined
		}
		name = set.Key
	}
	if name.String() != "set" {
		return joined
	}
	renamed := config.Fix("Use set_list", true, func(change *config.Change) { change.Replace(name, "set_list") })
	return append(renamed, joined...)
}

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
