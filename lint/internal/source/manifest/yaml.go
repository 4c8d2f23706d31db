package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// maxValues limits the scalars, lists and maps of one document, with its
// aliases expanded.
const maxValues = 200_000

// Parse returns the documents of YAML text that are not empty. If one is broken,
// it returns those before it and a problem. CustomResourceDefinitions are left
// out: they are large, and have no bearing on values.
func Parse(source text.Text) ([]*Value, *problem.Problem) {
	nodes, err := yamlpos.Parse(source)
	var documents []*Value
	for _, node := range nodes {
		if node.IsNull() || node.Get("kind").String() == "CustomResourceDefinition" {
			continue
		}
		c := converter{}
		document := c.convert(node)
		if c.err != nil {
			err = c.err
			break
		}
		documents = append(documents, document)
	}
	cause, failed := errors.AsType[*yamlpos.Error](err)
	if !failed {
		return documents, nil
	}
	found := &problem.Problem{Rule: rule.FileSyntax, Message: cause.Message, At: source.Locate(cause.Range)}
	if cause.OverLimit {
		found.Rule, found.Message = rule.LimitExceeded, "this document was not read: "+cause.Message
	}
	return documents, found
}

// First returns the first of some documents, or nil, and passes their problem on.
func First(documents []*Value, broken *problem.Problem) (*Value, *problem.Problem) {
	if len(documents) == 0 {
		return nil, broken
	}
	return documents[0], broken
}

// Read returns what YAML makes of some text after a key, or nil if that does not parse.
func Read(spelt string) *Value {
	document, _ := First(Parse(text.Plain("key: " + spelt)))
	return document.Get("key")
}

type converter struct {
	count int
	err   *yamlpos.Error
}

func (c *converter) convert(node *yamlpos.Node) *Value {
	if c.count++; c.count > maxValues && c.err == nil {
		c.err = &yamlpos.Error{
			Range: node.Range, OverLimit: true, Message: fmt.Sprintf("it holds more than %d values", maxValues),
		}
	}
	var v *Value
	switch {
	case c.err != nil:
		return nil
	case node.Kind == yamlpos.Mapping:
		var fields []Field
		for _, entry := range node.Merged() {
			if entry.Key.Kind != yamlpos.Scalar && c.err == nil {
				c.err = node.NotJSON() // A {{template}} without quotes ends up here.
			}
			fields = append(fields, Field{c.convert(entry.Key), c.convert(entry.Value)})
		}
		v = Map(node.Place(), fields...)
	case node.Kind == yamlpos.Sequence:
		items := make([]*Value, len(node.Items))
		for i, item := range node.Items {
			items[i] = c.convert(item)
		}
		v = List(node.Place(), items...)
	case node.Style == yamlpos.Plain && node.Tag != "!!str":
		v = bare(node.Text())
	default:
		v = String(node.Text())
	}
	v.at, v.node, v.verbatim = node.Place(), node, true
	return v
}

// AsYAML12 returns a document as kustomize and helmfile read it and write it
// again. To their parser yes, no, on and off are strings, 2024-01-02 is a time,
// and a map's own keys beat those of a merge key after them.
func (v *Value) AsYAML12() *Value {
	return v.Rewrite(func(_ lint.Path, part *Value) *Value {
		word := part.String()
		if part.Shape() == lint.Boolean && !strings.EqualFold(word, "true") && !strings.EqualFold(word, "false") {
			return part.AsString()
		}
		if moment, isTime := part.Scalar12().(time.Time); isTime && moment.Format(time.RFC3339Nano) != word {
			word = moment.Format(time.RFC3339Nano)
			return &Value{data: word, text: text.Computed(word, part.at), at: part.at, node: part.node}
		}
		return part.withOwnKeysWinning()
	})
}

func (v *Value) withOwnKeysWinning() *Value {
	if node := v.Written(); node != nil && slices.ContainsFunc(node.Entries, (*yamlpos.Entry).IsMerge) {
		for _, entry := range node.Entries {
			if held := v.Get(entry.Key.Value); held != nil && !entry.IsMerge() && held.node != entry.Value {
				own := Field{new(converter).convert(entry.Key), new(converter).convert(entry.Value)}
				v = Map(v.at, append(slices.Clip(v.fields), own)...)
			}
		}
	}
	return v
}

// AsWritten returns a scalar as a parser gives it that is asked for a string: a date stays a date.
func (v *Value) AsWritten() text.Text {
	if v != nil && v.node != nil && v.node.Kind == yamlpos.Scalar {
		return v.node.Text()
	}
	return v.Text()
}

// RepeatedKey finds a key that one map of a parsed document has twice, of which Helm would take the later.
// The problem's message starts with who refuses it.
func (v *Value) RepeatedKey(refusal string) *problem.Problem {
	for _, part := range v.Parts() {
		seen := map[string]*yamlpos.Node{}
		for _, entry := range part.node.Entries {
			if first := seen[entry.Key.Value]; first != nil && !entry.IsMerge() {
				return problem.Invalid(entry.Key.Place(), "%s, since %s is written twice", refusal, entry.Key.Value).
					WithRelated("it is first written here", first.Place())
			}
			seen[entry.Key.Value] = entry.Key
		}
	}
	return nil
}

// Scalar12 returns a scalar in the Go type that the parser of YAML 1.2 gives it.
func (v *Value) Scalar12() (typed any) {
	word := v.String()
	isBare := v.Written() != nil && v.node.Style == yamlpos.Plain && v.node.Tag == ""
	mayBeTime := isBare && len(word) >= len("2024-1-2") && word[4] == '-'
	keepsType := !v.Shape().IsScalar() || v.Shape() == lint.String && !mayBeTime
	if keepsType || (&yamlv3.Node{Kind: yamlv3.ScalarNode, Value: word}).Decode(&typed) != nil {
		return v.Data()
	}
	return typed
}

// IsBlank reports whether the value is a null for which nothing is written.
func (v *Value) IsBlank() bool { return v.IsNull() && v.Written() != nil && v.node.Value == "" }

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
	read := Read(with)
	if read.Shape() != lint.String {
		return nil, false
	}
	return v.text.Edit(v.text.All(), read.String())
}

// ReplaceEntry writes maps in place of one that is an item of a list, in its style. Each is given as its
// fields, such as "name: a". An item with a comment stays, since that might be lost.
func (v *Value) ReplaceEntry(with [][]string) ([]text.Edit, bool) {
	node := v.Written()
	if node == nil || node.Aliased || v.at.File == nil || len(with) == 0 || strings.Contains(node.Raw().String(), "#") {
		return nil, false
	}
	margin := yamlpos.LineEnd(v.at.File.Content) + strings.Repeat(" ", max(node.Indent()-len("- "), 0))
	entries := make([]string, len(with))
	for i, fields := range with {
		if entries[i] = strings.Join(fields, margin+"  "); node.Style == yamlpos.Flow {
			entries[i] = "{" + strings.Join(fields, ", ") + "}"
		}
	}
	next := margin + "- "
	if node.InFlow {
		next = ", "
	}
	return node.Raw().Edit(node.Raw().All(), strings.Join(entries, next))
}
