package provider

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/values"
)

// guarded returns the text of an entry's value. Helm's escapes must not go
// into a variable that has other uses, such as the password of a database, so
// there commas are escaped where the entry uses it, and nothing else is edited.
func (e *entry) guarded(v *eval.Value) text.Text {
	t := v.Text()
	if !v.IsShared() {
		return t
	}
	return text.New(t.String(), text.Origin{
		Locate: t.Locate,
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			old, use := t.String(), e.object.Body().Attribute("value")
			if use == nil || e.repeated || old[:r.Start]+with+old[r.End:] != strings.ReplaceAll(old, ",", `\,`) {
				return nil, false
			}
			var change config.Change
			change.Wrap("replace(", use.Value.Part, `, ",", "\\,")`)
			return change.Edits()
		},
	})
}

// respell writes assignments in place of the entry, which now has a syntax.
func (e *entry) respell(syntax lint.Syntax, with []values.Assignment, possible bool) ([]text.Edit, bool) {
	var change config.Change
	body := e.object.Body()
	switch {
	case !possible || body == nil:
		change.Refuse()
	case len(with) == 1 && with[0].Key == e.name.String() && (e.kind == "set" || e.isSensitive()):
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
	if e.repeated || kind == "set_list" || kind == "set_string" || body.HasComment() || body.IsBlock() && body.Header.String() != e.kind {
		change.Refuse()
	}
	bodies := make([][]config.Member, len(with))
	for i, assignment := range with {
		bodies[i] = []config.Member{{Name: "name", Value: config.Spell(assignment.Key)}, {Name: "value", Value: config.Spell(assignment.Value)}}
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
	return append(fix("Use set_list", true, func(change *config.Change) { change.Replace(name, "set_list") }), joined...)
}
