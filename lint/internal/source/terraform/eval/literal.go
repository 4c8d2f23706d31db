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

// Rewrite writes a Helm value in place of the literal behind v.
func (v *Value) Rewrite(value any) config.Change {
	if v.literal == nil {
		return config.Impossible
	}
	return v.literal.Rewrite(value).SharedIf(v.IsShared())
}

// Wrap writes HCL around the literal behind v, provided that it stands where it is used.
func (v *Value) Wrap(before, after string) config.Change {
	if v.literal == nil || len(v.trail) > 0 {
		return config.Impossible
	}
	return v.literal.Wrap(before, after)
}

// bareScalar matches the strings that a literal without quotes converts to.
var bareScalar = regexp.MustCompile(`^(true|false|0|-?[1-9][0-9]*)$`)

// literal returns a number, a boolean or null.
func literal(value cty.Value, e config.Expr) *Value {
	v := retrace(value, nil, e.Place())
	v.literal = &e
	v.text = text.Respelt(v.text, func(wanted string) ([]text.Edit, bool) {
		if bareScalar.MatchString(wanted) {
			return e.Source.Text.Edit(e.Range, wanted)
		}
		return e.Rewrite(wanted).Edits()
	})
	return v
}

// bareKey returns the key of an object or a block that is written without quotes.
func bareKey(name string, written config.Part) *Value {
	v := scalar(cty.StringVal(name), written.Place())
	v.text = text.Respelt(v.text, func(wanted string) ([]text.Edit, bool) {
		return written.Replace(config.Key(wanted)).Edits()
	})
	return v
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
	v.text, v.literal = StandingFor(v.text, v.at), &e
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
	v.text, v.at, v.literal = StandingFor(v.text, e.Place()), e.Place(), &e
	return v
}
