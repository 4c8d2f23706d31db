package eval

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// rewriter returns the rewrite of a literal. It refuses to lose a reference or a comment.
func rewriter(e config.Expr) func(*config.Change, any) {
	return func(change *config.Change, value any) {
		switch {
		case e.Source.Dialect != config.Data && len(e.Syntax.Variables()) > 0:
			change.Refuse()
		case e.Source.Dialect != config.Native:
			spelt, err := json.Marshal(value)
			with := string(spelt)
			if e.Source.Dialect != config.Data {
				with = config.EscapeTemplate(with)
			}
			edits, ok := e.Source.Text.Edit(e.Range, with)
			change.Include(edits, ok && err == nil)
		case e.HasComment():
			change.Refuse()
		default:
			change.Replace(e.Part, config.Spell(value))
		}
	}
}

// Rewrite adds to a change that the literal behind v is to say something else.
func (v *Value) Rewrite(change *config.Change, value any) {
	if v.rewrite == nil {
		change.Refuse()
		return
	}
	change.Sharing(v.IsShared(), func(own *config.Change) { v.rewrite(own, value) })
}

// bareScalar matches the strings that a literal without quotes converts to.
var bareScalar = regexp.MustCompile(`^(true|false|0|-?[1-9][0-9]*)$`)

// literal returns a number, a boolean or null.
func literal(value cty.Value, e config.Expr) *Value {
	v := retrace(value, nil, e.Place())
	if !v.IsKnown() {
		return v
	}
	v.rewrite = rewriter(e)
	v.text = v.wholeText(func(change *config.Change, s string) {
		if bareScalar.MatchString(s) {
			change.Include(e.Source.Text.Edit(e.Range, s))
		} else {
			v.rewrite(change, s)
		}
	})
	return v
}

// bareKey returns the key of an object or a block that is written without quotes.
func bareKey(name string, written config.Part) *Value {
	v := scalar(cty.StringVal(name), written.Place())
	v.text = v.wholeText(func(change *config.Change, s string) { change.Replace(written, config.Key(s)) })
	return v
}

// wholeText returns v's text for a literal that can only be replaced whole.
func (v *Value) wholeText(replace func(*config.Change, string)) text.Text {
	return text.Respelt(v.text, func(wanted string) ([]text.Edit, bool) {
		var change config.Change
		replace(&change, wanted)
		return change.Edits()
	})
}

// stringLiteral evaluates a string in quotes or a heredoc.
func (s *Scope) stringLiteral(e config.Expr, syntax *hclsyntax.TemplateExpr) *Value {
	written := e.String()
	if !strings.HasPrefix(written, `"`) {
		return s.template(e, syntax, unquoted(heredocMargin(written)))
	}
	v := s.template(e, syntax, func(raw text.Text, value string) text.Text {
		escape := func(fragment string) (string, bool) { return config.Escape(fragment), true }
		return text.Quoting{Backslash: true, Escape: escape}.Decoded(raw, value)
	})
	v.text, v.rewrite = StandingFor(v.text, v.at), rewriter(e)
	return v
}

// StandingFor makes the whole of a text, and what no user wrote in it, stand for a literal with its delimiters.
func StandingFor(t text.Text, literal text.Place) text.Text {
	return text.New(t.String(), text.Origin{
		Locate: func(r text.Range) text.Place {
			if place := t.Locate(r); r != t.All() && place.File != nil {
				return place
			}
			return literal
		},
		Edit: t.Edit,
	})
}

// json evaluates an expression in one of the JSON dialects.
func (s *Scope) json(e config.Expr) *Value {
	switch {
	case strings.HasPrefix(e.String(), "["):
		return s.list(e)
	case strings.HasPrefix(e.String(), "{"):
		return s.object(e)
	}
	value, _ := e.Syntax.Value(nil) // A scalar that has been parsed cannot fail.
	if value.Type() != cty.String {
		return literal(value, e)
	}
	t := text.Quoting{Backslash: true, Escape: func(fragment string) (string, bool) {
		spelt, err := json.Marshal(fragment)
		return string(spelt[1 : len(spelt)-1]), err == nil
	}}.Decoded(e.Source.Text.Slice(e.Start+1, e.End-1), value.AsString())

	v := fromText(t, e.Place())
	if e.Source.Dialect == config.JSON {
		template, failure := config.ParseTemplate(t)
		if failure != nil {
			return s.run.report(*failure)
		}
		v = s.unquotedTemplate(template)
		if _, isTemplate := template.Syntax.(*hclsyntax.TemplateExpr); !isTemplate {
			return v // A lone interpolation keeps its type.
		}
	}
	v.text, v.at, v.rewrite = StandingFor(v.text, e.Place()), e.Place(), rewriter(e)
	return v
}
