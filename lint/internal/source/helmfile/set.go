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
		r.addSet(r.orUnknown(r.late(entry)), lint.Set)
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
		given = escape(r.withoutOwnEscapes(key, value)).SharedIf(func() bool { return !isOwn(entry) })
		layer.Respell = func(_ text.Range, with []values.Assignment) ([]text.Edit, bool) { return r.respell(entry, with) }
	case entry.Get("file").String() != "":
		given, layer.Syntax, layer.ReadFile = entry.Get("file").Text(), lint.SetFile, r.fileReader()
		r.loader.reads = append(r.loader.reads, workspace.Join(r.state.dir, given.String()))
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

func (r *reader) fileReader() func(string) (string, error) {
	snapshot, dir, mayAppear := r.loader.snapshot, r.state.dir, r.isPrepared()
	return func(name string) (string, error) {
		if file := workspace.Join(dir, name); !snapshot.Exists(file) && (mayAppear || r.loader.isElsewhere(file)) {
			return text.StandIn, nil
		}
		return source.FileReader(snapshot, dir)(name)
	}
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

// respell gives an entry another name, makes a list of its value, moves it to setString, or makes several of it.
func (r *reader) respell(entry *manifest.Value, with []values.Assignment) (edits []text.Edit, ok bool) {
	node, name, value := entry.Written(), entry.Get("name").Text(), entry.Field("value")
	if node == nil {
		return nil, false
	}
	if len(with) > 1 || strings.HasPrefix(with[0].Key, name.String()+"[") {
		return replaceEntry(node, with)
	}
	if with[0].Key != name.String() {
		if edits, ok = name.Edit(name.All(), with[0].Key); !ok {
			return nil, false
		}
	}
	list, isList := strings.CutPrefix(with[0].Value, "{")
	if isList && with[0].Syntax == lint.Set && !strings.Contains(list, `\`) {
		items := strings.Split(strings.TrimSuffix(list, "}"), ",")
		for i, item := range items {
			items[i] = yamlpos.Quote(item)
		}
		renamed, renames := value.Key.Replace("values")
		replaced, replaces := value.Value.Replace("[" + strings.Join(items, ", ") + "]")
		return slices.Concat(edits, renamed, replaced), renames && replaces && isOwn(entry)
	}
	isAsWritten := with[0].Value == escape(value.Value.Text()).String()
	if with[0].Syntax != lint.SetString || !isAsWritten || r.entry.Get("setString") != nil {
		return nil, false
	}
	return moveToSetString(r.entry.Field("set"), entry, edits)
}

// isOwn reports whether an entry's value is written in it. A hook or a selector may read a state value too.
func isOwn(entry *manifest.Value) bool {
	return entry.Place().Contains(entry.Get("value").Place().Span)
}

// replaceEntry writes an entry for each assignment in place of one that has no comment and no template.
func replaceEntry(entry *yamlpos.Node, with []values.Assignment) ([]text.Edit, bool) {
	raw := entry.Raw()
	var entries []string
	for _, a := range with {
		if a.Syntax != lint.Set || strings.ContainsAny(a.Value, `{\`) {
			return nil, false
		}
		entries = append(entries, "{name: "+yamlpos.Quote(a.Key)+", value: "+yamlpos.Quote(a.Value)+"}")
	}
	at, next := entry.Place(), ", "
	if at.File == nil || at.String() != raw.String() || entry.Aliased || strings.Contains(raw.String(), "#") {
		return nil, false
	}
	if !entry.InFlow {
		next = yamlpos.LineEnd(at.File.Content) + strings.Repeat(" ", max(entry.Indent()-len("- "), 0)) + "- "
	}
	return raw.Edit(raw.All(), strings.Join(entries, next))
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
