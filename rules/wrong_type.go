package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var spanOfTime = regexp.MustCompile(`(?i)(interval|timeout|period|duration)$`)

func wrongType(p *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	switch _, isInteger := o.Value.(int64); {
	case f.Need == "":
		return d
	case o.Value == nil && !o.Path.Last().IsIndex:
		d.Message = fmt.Sprintf("%s is null, which deletes the chart's default, but the chart needs %s", o.Path, needed(f))
		d.Help = "to keep the default, take the key out; a key with only comments under it is null too"
	case isSetFlag(o) && o.Shape() == lint.List && f.Need != lint.List && o.Text != "":
		d.Message = fmt.Sprintf("%s is a list, since braces make one for %s, but the chart needs %s", o.Path, o.Syntax, f.Need)
		d.Help = "a values file takes a map, or text with braces, as it is"
	case f.Need == lint.Number && isInteger:
		d.Message = fmt.Sprintf("%s is an integer, but the chart uses it with a float, as all numbers in values files are", o.Path)
	case f.Need == lint.Number && o.Shape() == lint.Number:
		d.Message = fmt.Sprintf("%s is a float, as all numbers in values files are, but the chart needs an integer", o.Path)
		d.Help = "give it with --set, or add | int to the template"
	case f.Need == lint.List && f.NeedItems != "" && o.Shape() == lint.List:
		d.Message = fmt.Sprintf("each item of %s is %s, but the chart needs %s", o.Path, o.Children[0].Shape(), f.NeedItems)
	case f.Need == o.Shape():
		return d
	case f.Stage == lint.Decoding && f.Need.IsScalar() && f.WantShape != lint.List && f.WantShape != lint.Map:
		d.Message = fmt.Sprintf("%s is %s, but Kubernetes needs %s for %s", o.Path, describe(o), f.Want, field(f))
	default:
		d.Message = fmt.Sprintf("%s is %s, but the chart needs %s", o.Path, describe(o), needed(f))
	}
	d.Fixes = reshape(p, o, f.Need)
	if f.WantShape == lint.Map && f.Need == lint.Map && len(f.Choices) > 0 && len(f.Choices) <= maxChoicesNamed {
		d.Help = cmp.Or(d.Help, fmt.Sprintf("%s takes the keys %s", field(f), strings.Join(f.Choices, ", ")))
	}
	if f.WantShape == lint.String && o.Shape() == lint.Number && !o.Secret && spanOfTime.MatchString(f.Field.Last().Key) {
		d.Fixes = append(d.Fixes, replace(o, asWritten(o)+"s", "Give it in seconds", false))
	}
	if top := (lint.Path{o.Path.Last()}); len(o.Path) > 1 && belongsAtTop(p, o, top) {
		d.Help = fmt.Sprintf("if this is the chart's own %s, it is indented too deep", top)
		d.Fixes = []lint.Suggestion{move(o, top, false)}
	}
	return d
}

// belongsAtTop reports whether an entry of a free-form map has the name and
// the shape of a top-level value. A single word could be there by chance.
func belongsAtTop(p *lint.Pass, o *lint.Override, top lint.Path) bool {
	usual, declared := p.Default(top)
	key := top.Last().Key
	isTelling := key != strings.ToLower(key) || !o.Shape().IsScalar()
	return declared && !isKnown(p, o.Path) && lint.ShapeOf(usual) == o.Shape() && isTelling
}

// needed names the shape that the chart needs.
func needed(f *lint.Failure) string {
	if f.NeedItems == lint.Map {
		return "a list of maps"
	}
	return string(f.Need)
}
