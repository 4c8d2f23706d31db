package helmfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/finding/secret"
	"github.com/helmvet/helmvet/lint/internal/helm/release"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
	"github.com/helmvet/helmvet/lint/internal/source"
	"github.com/helmvet/helmvet/lint/internal/source/manifest"
)

// addSets adds a flag for each entry of set and its kin, in the order in which Helm applies them.
func (r *reader) addSets() {
	first := len(r.Layers)
	for _, entry := range r.entry.Get("setTemplate").Items() {
		r.addSet(r.late(entry), lint.Set)
	}
	for _, entry := range r.entry.Get("set").Items() {
		r.addSet(entry, lint.Set)
	}
	for _, entry := range r.entry.Get("env").Items() {
		r.addSet(entry.With(manifest.String(text.Unknown(entry.Place())), "value"), lint.Set)
	}
	for _, entry := range r.entry.Get("setString").Items() {
		if key, _ := values.ParsePath(entry.Get("name").String()); r.isRenderedFirst() {
			r.Lost = append(r.Lost, release.Lost{
				Key: key, Value: entry.Get("value").String(), At: cmp.Or(entry.Get("value"), entry).Place(),
				Why: "helmfile drops setString when it patches a chart", Help: "give the value under values",
			})
		} else {
			r.addSet(entry.Without("file"), lint.SetString)
		}
	}
	order := []lint.Syntax{lint.YAML, lint.Set, lint.SetString, lint.SetFile}
	slices.SortStableFunc(r.Layers[first:], func(a, b values.Layer) int {
		return slices.Index(order, a.Syntax) - slices.Index(order, b.Syntax)
	})
}

func (r *reader) addSet(entry *manifest.Value, syntax lint.Syntax) {
	name, value, items := entry.Get("name").Text(), entry.Get("value"), entry.Get("values").Items()
	key, _ := values.ParsePath(name.String())
	if secret.Under(key, value.String()) {
		r.Secrets = append(r.Secrets, value.Text())
	}
	layer := values.Layer{Syntax: syntax, OneKey: true}
	var given text.Text
	switch shape := value.Shape(); {
	case entry.Text().IsUnknown():
		r.AddYAML(entry.Text())
		return
	case shape == lint.List || shape == lint.Map:
		p := problem.Invalid(value.Place(), "the value of %s is %s, but helmfile takes only a string here", key, shape)
		p.Key, p.Help = key, "write a list under values: in this entry, and a map under the release's values"
		r.Lack(p)
		return
	case value.String() != "":
		// A hook or a selector may read a state value too.
		isStateValue := func() bool { return !entry.Place().Contains(value.Place().Span) }
		given = escape(r.withoutOwnEscapes(key, value)).SharedIf(isStateValue)
		layer.Respell = func(_ text.Range, with []values.Assignment) ([]text.Edit, bool) { return r.respell(entry, with) }
	case entry.Get("file").String() != "":
		given, layer.Syntax = entry.Get("file").Text(), lint.SetFile
		layer.ReadFile = source.FileReader(r.loader.Snapshot, r.state.dir)
		file := workspace.Join(r.state.dir, given.String())
		if !r.loader.Snapshot.Exists(file) && (r.isPrepared() || r.loader.isElsewhere(file)) {
			given = text.Unknown(given.Place())
		}
		r.loader.reads = append(r.loader.reads, file)
	case slices.ContainsFunc(items, func(item *manifest.Value) bool { return item.Shape() == lint.Map }):
		given = text.Unknown(entry.Get("values").Place())
	case len(items) > 0:
		parts := []text.Text{text.Computed("{", entry.Get("values").Place())}
		for _, item := range items {
			parts = append(parts, escape(r.withoutOwnEscapes(key, item)), text.Plain(","))
		}
		given = text.Concat(append(parts[:len(parts)-1], text.Plain("}"))...)
	default:
		if empty := cmp.Or(value, entry.Get("values")); !empty.IsNull() && key != nil {
			r.Lost = append(r.Lost, release.Lost{
				Key: key, Value: empty.Data(), At: empty.Place(), Why: "helmfile passes over an entry that is empty",
				Help: "give the value under the release's values",
			})
		}
		return
	}
	layer.Text = text.Concat(escape(name), text.Plain("="), given)
	r.Layers = append(r.Layers, layer)
}

// withoutOwnEscapes reports a comma that the user has escaped for Helm, and returns the value as it is meant.
func (r *reader) withoutOwnEscapes(key lint.Path, value *manifest.Value) text.Text {
	written := text.Hide(value.AsWritten(), reference)
	_, rest, isEscaped := strings.Cut(written.String(), `\,`)
	// With an = in it, Helm takes the rest for another pair.
	if !isEscaped || strings.Contains(rest, "=") {
		return written
	}
	meant := strings.ReplaceAll(written.String(), `\,`, ",")
	r.Report(&problem.Problem{
		Rule: rule.SetSyntax, Key: key, At: value.Place(), Help: "write the comma without a backslash",
		Message: fmt.Sprintf("helmfile escapes the commas in %s once more, so Helm reads what follows as a key with no value", key),
		Fixes:   problem.FixIn(written, written.All(), meant, "Remove the backslash before each comma", true),
	})
	return text.Computed(meant, value.Place())
}

// escape puts a backslash before each comma and brace.
func escape(written text.Text) text.Text {
	escaped := values.Escape(written, func(s string, i int) bool { return strings.IndexByte(",{}", s[i]) >= 0 })
	return text.Respelt(escaped, func(wanted string) ([]text.Edit, bool) {
		plain := strings.NewReplacer(`\\`, `\\`, `\,`, ",", `\{`, "{", `\}`, "}").Replace(wanted)
		if escape(text.Plain(plain)).String() != wanted {
			return nil, false // It is a list.
		}
		return written.Edit(written.All(), plain)
	})
}

// respell moves an entry to setString, perhaps under another name, or writes other entries in its place.
func (r *reader) respell(entry *manifest.Value, with []values.Assignment) ([]text.Edit, bool) {
	name, node, at := entry.Get("name").Text(), entry.Written(), entry.Place()
	if node == nil || at.File == nil {
		return nil, false
	}
	isAsWritten := len(with) == 1 && with[0].Value == escape(entry.Get("value").Text()).String()
	if isAsWritten && with[0].Syntax == lint.SetString && r.entry.Get("setString") == nil {
		renamed, renames := name.Edit(name.All(), with[0].Key)
		moved, moves := moveToSetString(r.entry.Field("set"), entry, renamed)
		return moved, renames && moves
	}
	var entries [][]string
	for _, a := range with {
		// A template in the entry would be lost.
		if a.Syntax != lint.Set || strings.Contains(a.Value, `\`) || at.String() != node.Raw().String() {
			return nil, false
		}
		value := "value: " + yamlpos.Quote(a.Value)
		if list, isList := strings.CutPrefix(a.Value, "{"); isList {
			var items []any
			for item := range strings.SplitSeq(strings.TrimSuffix(list, "}"), ",") {
				items = append(items, item)
			}
			value = "values: " + values.FlowYAML(items)
		}
		entries = append(entries, []string{"name: " + yamlpos.Quote(a.Key), value})
	}
	return entry.ReplaceEntry(entries)
}

// moveToSetString moves an entry, together with some edits inside it.
func moveToSetString(set manifest.Field, entry *manifest.Value, inside []text.Edit) ([]text.Edit, bool) {
	items := set.Value.Items()
	i := slices.Index(items, entry)
	key, at, last := set.Key.Place(), entry.Place(), set.Value.Place()
	switch list := set.Value.Written(); {
	case i < 0 || list == nil || list.Aliased:
		return nil, false
	case len(items) == 1:
		renamed, renames := set.Key.Replace("setString")
		return append(renamed, inside...), renames
	case list.Style != yamlpos.Block || at.File != key.File || last.File != key.File ||
		strings.Contains(last.String(), "{{"):
		return nil, false
	case slices.ContainsFunc(inside, func(edit text.Edit) bool { return !at.Contains(edit.Span) }):
		return nil, false
	}
	// Whole lines move, with their comments.
	file, eol := key.File, yamlpos.LineEnd(key.File.Content)
	own := file.Span(file.Line(file.LineAt(at.Start)).Start, file.Line(file.LineAt(at.End)).End)
	heading := strings.Repeat(" ", key.Start-file.Line(file.LineAt(key.Start)).Start) + "setString:" + eol
	if i == len(items)-1 {
		return append(inside, text.Edit{Span: file.Span(own.Start, own.Start), With: heading}), true
	}
	moved := own.String()
	if changed, _ := text.Apply(inside); changed[file.Path] != nil {
		content := changed[file.Path].Content
		moved = content[own.Start : own.End+len(content)-len(file.Content)]
	}
	end := file.Line(file.LineAt(last.End)).End
	removal := text.Edit{Span: file.Span(own.Start, own.End+len(eol))}
	return []text.Edit{removal, {Span: file.Span(end, end), With: eol + heading + moved}}, true
}
