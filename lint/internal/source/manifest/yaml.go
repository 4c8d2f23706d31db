package manifest

import (
	"slices"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
)

// YAML returns the value as a document for Helm. That is the user's own text
// where it can stand alone. Otherwise the value is spelt anew, and a fix can
// replace only single keys and scalars.
func (v *Value) YAML() text.Text {
	if v.IsNull() {
		return text.Text{}
	}
	if v.verbatim && !reachesBefore(v.node, v.node.Start) {
		return v.node.Document()
	}
	return text.Concat(v.spell(nil)...)
}

// reachesBefore reports whether an alias within node names something before an offset.
func reachesBefore(node *yamlpos.Node, offset int) bool {
	reaches := func(child *yamlpos.Node) bool { return reachesBefore(child, offset) }
	return node.Start < offset || slices.ContainsFunc(node.Items, reaches) ||
		slices.ContainsFunc(node.Entries, func(entry *yamlpos.Entry) bool {
			return reaches(entry.Key) || reaches(entry.Value)
		})
}

// spell appends the value in flow style.
func (v *Value) spell(out []text.Text) []text.Text {
	switch v.Shape() {
	case lint.List:
		out = append(out, text.Computed("[", v.at))
		for _, item := range v.items {
			out = append(item.spell(out), text.Plain(",\n"))
		}
		return append(out, text.Plain("]"))
	case lint.Map:
		out = append(out, text.Computed("{", v.at))
		for _, field := range v.fields {
			// A value that starts below its key is reported at the key.
			colon := ":\n"
			if shape := field.Value.Shape(); shape != lint.Map && shape != lint.List {
				colon = ": "
			}
			out = append(field.Key.spell(out), text.Plain(colon))
			out = append(field.Value.spell(out), text.Plain(",\n"))
		}
		return append(out, text.Plain("}"))
	case lint.Null:
		return append(out, text.Computed("null", v.Place()))
	case lint.String:
		return append(out, v.Spelt(yamlpos.Quote(v.String())))
	default:
		return append(out, v.Spelt(v.String()))
	}
}

// Spelt ties the spelling of a scalar to the user's.
func (v *Value) Spelt(spelt string) text.Text { return text.Atom(spelt, v.at, v.Replace) }

// Replace writes other YAML in place of a scalar. One that is only part of a
// longer string, such as a step of a JSON pointer, can only become another string.
func (v *Value) Replace(with string) ([]text.Edit, bool) {
	if v.node != nil {
		raw := v.node.Raw()
		edits, ok := raw.Edit(raw.All(), with)
		return edits, ok && !v.node.Aliased && v.node.Tag == ""
	}
	documents, _ := Parse(text.Plain(with))
	if len(documents) != 1 || documents[0].Shape() != lint.String {
		return nil, false
	}
	return v.text.Edit(v.text.All(), documents[0].String())
}
