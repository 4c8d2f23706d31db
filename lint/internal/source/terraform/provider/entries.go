package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/eval"
)

// entryKinds are the arguments that hold names and values, weakest first.
var entryKinds = []string{"set", "set_list", "set_sensitive", "set_string", "set_wo"}

// An entry is one block or object of such an argument.
type entry struct {
	kind                string
	object, name, value *eval.Value
	// repeated says that one body makes several entries, in a loop.
	repeated bool
}

func (e *entry) isSensitive() bool { return e.kind == "set_sensitive" || e.kind == "set_wo" }

// key returns the path that the entry sets, if that is known.
func (e *entry) key() lint.Path {
	if path, ok := values.ParsePath(e.name.String()); ok && e.name.IsKnown() {
		return path
	}
	return nil
}

func (b *builder) addEntries() {
	for _, kind := range entryKinds {
		if kind == "set_wo" && b.IsPlanned {
			if revision := b.Arguments.Get("set_wo_revision"); !revision.IsNull() {
				b.release.AddUnknown(revision.Place())
			}
			continue
		}
		entries := b.entries(kind)
		for _, e := range entries {
			if e.isSensitive() || secret.Under(e.key(), e.value.String()) {
				b.Run.Conceal(e.value)
			}
		}
		if kind == "set_string" && b.IsTemplate || kind == "set_wo" && len(entries) > 0 && !b.hasRevision(entries[0]) {
			continue
		}
		contested := b.contested(entries)
		for _, e := range entries {
			b.addEntry(e, contested[e.name.String()])
		}
	}
}

func (b *builder) entries(kind string) []*entry {
	list := b.Arguments.Get(kind)
	objects, body := list.Items(), b.Arguments.Body()
	switch {
	case list.IsNull() || list.IsList():
	case !list.IsKnown() || list.IsMap() && body != nil && body.Source.Dialect == config.JSON:
		objects = []*eval.Value{list}
	default:
		b.refuse(list, problem.Problem{Message: kind + " must be a list of objects with a name and a value"})
		return nil
	}
	entries := make([]*entry, len(objects))
	first := map[config.Part]*entry{}
	for i, object := range objects {
		entries[i] = &entry{kind: kind, object: object, name: object.Get("name"), value: object.Get("value")}
		if object.Body() == nil {
			continue
		}
		if earlier := first[object.Body().Part]; earlier != nil {
			earlier.repeated, entries[i].repeated = true, true
		} else {
			first[object.Body().Part] = entries[i]
		}
	}
	return entries
}

// addEntry adds the layer of an entry. A contested one may lose to another.
func (b *builder) addEntry(e *entry, contested bool) {
	if !e.object.IsKnown() {
		b.release.AddUnknown(e.object.Place())
		return
	}
	misspelt := b.checkKeys(e)
	if e.name.String() == "" || misspelt && e.value.IsNull() {
		if b.release.AddUnknown(e.object.Place()); e.name.IsNull() && !misspelt {
			b.report.add(problem.Problem{
				Rule: rule.ProviderSyntax, At: e.object.Place(), Message: "this " + e.kind + " entry has no name",
			})
		}
		return
	}
	value, isValid := b.valueText(e)
	syntax, isKnown := b.syntax(e)
	if !isValid || !isKnown || contested || b.masksSecret(e) {
		value, syntax = text.Unknown(e.value.Place()), lint.Set
	}
	if syntax == lint.YAML {
		b.addLiteral(e)
		return
	}
	whole := text.Concat(e.name.Text(), text.Plain("="), value)
	layer := values.Layer{Syntax: syntax, Text: whole, OneKey: true, Separate: e.kind == "set_wo" && !b.IsTemplate}
	// Helm 3's parser, which helmvet uses, refuses or drops some things that Helm 2's does not.
	if b.report.newest().has(helm2Parser) {
		if isPastHelm3Limits(e.key()) {
			b.report.add(*problem.Skipped(e.name.Place(), "this entry went unchecked: its name is too deep, or has too large an index, for the parser in helmvet"))
			b.release.AddUnknown(e.name.Place())
			return
		}
		layer.Text = keepingEmptyField(whole)
	}
	layer.Respell = func(pair text.Range, with []values.Assignment) ([]text.Edit, bool) {
		if pair != whole.All() {
			return nil, false
		}
		return b.respell(e, syntax, with).Edits()
	}
	b.addLayer(layer)
}

// valueText returns what the provider writes after the name and the "=". It
// escapes nothing.
func (b *builder) valueText(e *entry) (text.Text, bool) {
	refuse := func(message, help string, fixes []problem.Fix) (text.Text, bool) {
		b.report.add(problem.Problem{
			Rule: rule.ProviderSyntax, Key: e.key(), At: e.value.Place(), Help: help, Fixes: fixes,
			Message: fmt.Sprintf("the value of %s %s", e.name, message),
		})
		return text.Text{}, false
	}
	switch v := e.value; {
	case !v.IsKnown():
		b.checkUnknownCommas(e)
		return e.guarded(v), true
	case v.IsNull() && e.kind == "set" && b.report.newest().has(attributes):
		b.trap(e, v, problem.Problem{
			Message: fmt.Sprintf("the value of %s is null, which the provider turns into an empty string that replaces the chart's default", e.name),
			Help:    `leave the entry out to keep the default, or write "null" to remove the key`,
		})
		return text.Computed("", v.Place()), true
	case v.IsNull():
		return refuse("is null, which fails the plan", `leave the entry out, or write "null" to remove the key`, nil)
	case e.kind == "set_list" && (!v.IsList() || slices.ContainsFunc(v.Items(), (*eval.Value).IsCollection)):
		return refuse("must be a list of strings in set_list", "", nil)
	case e.kind == "set_list" && b.report.none(attributes) && slices.ContainsFunc(v.Items(), (*eval.Value).IsNull):
		return refuse("has a null item, which fails the plan before provider 3.0.0", "put compact() around it", nil)
	case e.kind == "set_list":
		b.checkList(e)
		return b.listText(v), true
	case v.IsList() && !slices.ContainsFunc(v.Items(), (*eval.Value).IsCollection):
		fixes := e.wrap(`"{${join(",", `, `)}}"`).Fix("Join the items in braces", true)
		return refuse("is a list, but "+e.kind+" takes a string", `use set_list, or write "{a,b}"`, fixes)
	case v.IsCollection():
		return refuse("has structure, but "+e.kind+" takes a string", "give it in values, with yamlencode()", nil)
	}
	b.checkNumber(e)
	return e.guarded(e.value), true
}

func (b *builder) listText(list *eval.Value) text.Text {
	var items []text.Text
	for _, item := range list.Items() {
		if !item.IsNull() && (item.String() != "" || !b.report.newest().has(dropsEmptyItems)) {
			items = append(items, item.Text())
		}
	}
	return eval.StandingFor(text.Concat(text.Plain("{"), text.Join(items, ","), text.Plain("}")), list.Place())
}

// syntax returns the parser that an entry's type selects. YAML is for "literal".
func (b *builder) syntax(e *entry) (lint.Syntax, bool) {
	valueType := e.object.Get("type")
	switch name := valueType.String(); {
	case e.kind == "set_string", e.kind != "set_list" && name == "string":
		return lint.SetString, true
	case e.kind == "set_list", valueType.IsNull(), name == "auto",
		name == "" && (b.IsPlanned || !b.report.all(attributes)):
		return lint.Set, true
	case !valueType.IsKnown():
		return lint.Set, false
	case name == "literal" && b.report.newest().has(attributes) && e.kind != "set_wo" &&
		(e.kind == "set" || !b.IsTemplate):
		return lint.YAML, true
	}
	b.report.add(problem.Problem{
		Rule: rule.ProviderSyntax, Key: e.key(), At: valueType.Place(), Help: `write "auto" or "string"`,
		Message: fmt.Sprintf("the provider refuses the type %q for this %s entry", valueType, e.kind),
	})
	return lint.Set, false
}

// addLiteral adds an entry of the type "literal". The provider reads
// "name: value" as YAML, and stores the result under the whole name.
func (b *builder) addLiteral(e *entry) {
	name := e.name.Text()
	if b.checkLiteral(e) {
		key := text.Computed(yamlpos.Quote(name.String()), name.Place())
		b.addLayer(values.Layer{Syntax: lint.YAML, Text: text.Concat(key, text.Plain(": "), e.value.Text())})
	} else {
		b.release.AddUnknown(name.Place())
	}
}

// keepingEmptyField returns a pair from which Helm 3 makes what Helm 2 does.
// Helm 3 drops a new list item if the text ends at the = of its field, as in
// "list[0].field=", but not if a comma follows.
func keepingEmptyField(pair text.Text) text.Text {
	last := pair.String()[strings.LastIndexByte(pair.String(), ',')+1:]
	if name, value, isPair := strings.Cut(last, "="); isPair && value == "" && strings.Contains(name, "]") {
		return text.Concat(pair, text.Plain(","))
	}
	return pair
}

// isPastHelm3Limits reports whether a key is too deep, or has too large an
// index, for Helm 3. Helm 2 has no such limits.
func isPastHelm3Limits(key lint.Path) bool {
	level := 0
	for i, step := range key {
		if i > 0 && !step.IsIndex && !key[i-1].IsIndex {
			level++
		}
		if step.Index > helm.MaxIndex || level > helm.MaxDots {
			return true
		}
	}
	return false
}
