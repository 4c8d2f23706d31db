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
	layer.Respell = func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
		if pair != layer.Text.All() || entry.Written() == nil || written.IsUnknown() || hasVariables(written) {
			return nil, false
		}
		return respell(entry, with)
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
func respell(entry *manifest.Value, with []values.Assignment) ([]text.Edit, bool) {
	entries := make([][]string, len(with))
	for i, a := range with {
		entries[i] = []string{"name: " + yamlpos.Quote(a.Key), "value: " + yamlpos.Quote(forArgo(a.Value))}
		isAsWritten := a.Key == entry.Get("name").String() && forArgo(a.Value) == entry.Get("value").String()
		switch {
		case a.Syntax == lint.SetString && isAsWritten && len(with) == 1 && entry.Get("forceString") == nil:
			return addForceString(entry.Written())
		case a.Syntax == lint.SetString:
			entries[i] = append(entries[i], "forceString: true")
		case a.Syntax != lint.Set:
			return nil, false
		}
	}
	return entry.ReplaceEntry(entries)
}

// addForceString changes nothing else about a parameter.
func addForceString(entry *yamlpos.Node) ([]text.Edit, bool) {
	next := yamlpos.LineEnd(entry.Raw().String()) + strings.Repeat(" ", entry.Indent())
	if entry.Style == yamlpos.Flow {
		next = ", "
	}
	// Before the last field, it does not come between a value and its comment.
	last := entry.Entries[len(entry.Entries)-1].Start - entry.Start
	edits, ok := entry.Raw().Edit(text.Range{Start: last, End: last}, "forceString: true"+next)
	return edits, ok && !entry.Aliased
}
