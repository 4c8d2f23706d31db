package argocd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// addParameters adds a --set for each parameter, and after those a
// --set-string for each with forceString.
func (r *reader) addParameters(entries []*manifest.Value) {
	for _, syntax := range []lint.Syntax{lint.Set, lint.SetString} {
		ofSyntax := slices.DeleteFunc(slices.Clone(entries), func(entry *manifest.Value) bool {
			return entry.Get("forceString").IsTrue() != (syntax == lint.SetString)
		})
		for _, entry := range lastOfEachName(ofSyntax) {
			r.addParameter(entry, syntax)
		}
	}
}

// lastOfEachName drops the entries that Argo CD overwrites before it calls Helm.
func lastOfEachName(entries []*manifest.Value) []*manifest.Value {
	last := map[string]*manifest.Value{}
	for _, entry := range entries {
		last[entry.Get("name").String()] = entry
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry *manifest.Value) bool {
		return last[entry.Get("name").String()] != entry
	})
}

func (r *reader) addParameter(entry *manifest.Value, syntax lint.Syntax) {
	name, value := entry.Get("name").Text(), entry.Get("value")
	key, _ := values.ParsePath(name.String())
	written := value.Text()
	if secret.Under(key, written.String()) {
		r.Secrets = append(r.Secrets, written)
	}
	if shape := value.Shape(); shape != lint.String && shape != lint.Null {
		p := problem.Invalid(value.Place(), "the value of the parameter %s is %s, but an Application takes only a string", key, shape)
		p.Key = key
		if node := value.Written(); node != nil && shape.IsScalar() {
			p.Fixes = problem.FixIn(node.Raw(), node.Raw().All(), strconv.Quote(node.Value), "Put the value in quotes", true)
		} else if !shape.IsScalar() {
			p.Help, written = `write a list as "{a,b}", or use valuesObject`, text.Unknown(value.Place())
		}
		r.Report(p)
	}
	expanded, lost := r.expand(written)
	if len(lost) > 0 {
		r.Report(emptyVariable(written, lost, key))
	}
	layer := values.Layer{
		Syntax: syntax, OneKey: true, Text: text.Concat(name, text.Plain("="), forHelm(written, expanded)),
	}
	if node := entry.Written(); node != nil && !written.IsUnknown() && !hasVariables(written) {
		layer.Respell = func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
			if pair != layer.Text.All() {
				return nil, false
			}
			return respell(node, with)
		}
	}
	r.Layers = append(r.Layers, layer)
}

// forHelm returns a parameter's value as Helm receives it.
func forHelm(written, expanded text.Text) text.Text {
	escaped := escapeCommas(expanded)
	s := escaped.String()
	return text.New(s, text.Origin{
		Locate: escaped.Locate,
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			if hasVariables(written) {
				return escaped.Edit(r, strings.ReplaceAll(with, "$", "$$")) // The variables have to stay.
			}
			return written.Edit(written.All(), forArgo(s[:r.Start]+with+s[r.End:]))
		},
	})
}

// escapeCommas escapes the commas of a value that does not look like a list.
func escapeCommas(value text.Text) text.Text {
	s := value.String()
	if strings.HasPrefix(s, "{") && strings.HasSuffix(s, "}") {
		return value
	}
	return values.EscapeCommas(value)
}

// forArgo spells the value of a parameter so that Helm receives s.
func forArgo(s string) string {
	if plain := strings.ReplaceAll(s, `\,`, ","); escapeCommas(text.Plain(plain)).String() == s {
		s = plain
	}
	return strings.ReplaceAll(s, "$", "$$")
}

// respell writes assignments in place of a parameter.
func respell(entry *yamlpos.Node, with []values.Assignment) ([]text.Edit, bool) {
	raw := entry.Raw()
	if len(with) == 0 || entry.Aliased {
		return nil, false
	}
	eol := yamlpos.LineEnd(raw.String())
	nextField, nextEntry := eol+strings.Repeat(" ", entry.Indent()), eol+strings.Repeat(" ", max(entry.Indent()-2, 0))+"- "
	var open, end string
	if entry.Style == yamlpos.Flow {
		nextField, open, end = ", ", "{", "}"
	}
	if entry.InFlow {
		nextEntry = ", "
	}
	entries := make([]string, len(with))
	for i, assignment := range with {
		fields := []string{"name: " + yamlpos.Quote(assignment.Key), "value: " + yamlpos.Quote(forArgo(assignment.Value))}
		switch assignment.Syntax {
		case lint.Set:
		case lint.SetString:
			fields = append(fields, "forceString: true")
		default:
			return nil, false
		}
		entries[i] = open + strings.Join(fields, nextField) + end
	}
	if len(with) == 1 && with[0].Key == entry.Get("name").String() &&
		forArgo(with[0].Value) == entry.Get("value").String() {
		return setForceString(entry, with[0].Syntax == lint.SetString, nextField)
	}
	if strings.Contains(raw.String(), "#") {
		return nil, false // A comment might be lost.
	}
	return raw.Edit(raw.All(), strings.Join(entries, nextEntry))
}

// setForceString changes nothing else about a parameter.
func setForceString(entry *yamlpos.Node, force bool, nextField string) ([]text.Edit, bool) {
	if flag := entry.Get("forceString"); flag != nil {
		return flag.Raw().Edit(flag.Raw().All(), strconv.FormatBool(force))
	}
	// Before the last field, it does not come between a value and its comment.
	last := entry.Entries[len(entry.Entries)-1].Start - entry.Start
	return entry.Raw().Edit(text.Range{Start: last, End: last}, "forceString: true"+nextField)
}
