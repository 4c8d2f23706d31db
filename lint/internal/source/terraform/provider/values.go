package provider

import (
	"regexp"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

var fileName = regexp.MustCompile(`^[^\s:{]+\.(ya?ml|json|tftpl|tpl)$`)

func (b *builder) addValues() {
	if b.Arguments.Get("reuse_values").IsTrue() && !b.Arguments.Get("reset_values").IsTrue() {
		b.addUnknown(placeOf(b.Arguments, "reuse_values"))
	}
	list := b.Arguments.Get("values")
	switch {
	case !list.IsKnown():
		b.addUnknown(list.Place())
	case !list.IsList() && !list.IsNull():
		b.refuse(list, problem.Problem{
			Message: "values must be a list of YAML texts",
			Fixes:   wrapArgument(b.Arguments, "values", "Put it in a list", "[", "]"),
		})
		return
	}
	for _, item := range list.Items() {
		switch {
		case isCollection(item):
			b.refuse(item, problem.Problem{
				Message: "an item of values must be YAML text", Help: "put yamlencode() around it",
				Fixes: b.wrapItem(item, "Encode it as YAML", "yamlencode("),
			})
		case item.IsNull() && b.report.none(attributes):
			b.refuse(item, problem.Problem{Message: "an item of values is null, which fails the plan before provider 3.0.0", Help: `write "" for no values`})
		case fileName.MatchString(item.String()) && item.IsKnown():
			b.refuse(item, problem.Problem{
				Message: "an item of values must be YAML text, not the name of a file", Help: "put file() around it",
				Fixes: b.wrapItem(item, "Read the file", "file("),
			})
		case item.String() != "":
			layer := values.Layer{Syntax: lint.YAML, Text: item.Text()}
			b.checkPlaceholders(layer)
			b.addLayer(layer)
		}
	}
}

// wrapItem is the fix that calls a function on an item that is written out in values.
func (b *builder) wrapItem(item *eval.Value, title, call string) []problem.Fix {
	if attribute := b.Arguments.Body().Attribute("values"); attribute != nil {
		for _, written := range attribute.Value.List() {
			if written.Place().Span == item.Place().Span {
				return fix(title, true, func(change *config.Change) { change.Wrap(call, written.Part, ")") })
			}
		}
	}
	return nil
}

// wrapArgument is the fix that writes something around the expression of an object's key.
func wrapArgument(object *eval.Value, key, title, before, after string) []problem.Fix {
	attribute := object.Body().Attribute(key)
	if attribute == nil {
		return nil
	}
	return fix(title, true, func(change *config.Change) { change.Wrap(before, attribute.Value.Part, after) })
}
