package manifest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// AsYAML12 returns a document as kustomize and helmfile read it and write it
// again. To their parser yes, no, on and off are strings, 2024-01-02 is a time,
// and a map's own keys beat those of a merge key after them.
func (v *Value) AsYAML12() *Value {
	return v.withOwnKeysWinning().Rewrite(func(_ lint.Path, scalar *Value) *Value {
		word := scalar.String()
		if scalar.Shape() == lint.Boolean && !strings.EqualFold(word, "true") && !strings.EqualFold(word, "false") {
			return scalar.AsString()
		}
		if moment, isTime := scalar.Scalar12().(time.Time); isTime && moment.Format(time.RFC3339Nano) != word {
			word = moment.Format(time.RFC3339Nano)
			return &Value{data: word, text: text.Computed(word, scalar.at), at: scalar.at, node: scalar.node}
		}
		return scalar
	})
}

func (v *Value) withOwnKeysWinning() *Value {
	fields, items := slices.Clone(v.Fields()), slices.Clone(v.Items())
	if node := v.Written(); node != nil && slices.ContainsFunc(node.Entries, (*yamlpos.Entry).IsMerge) {
		for _, entry := range node.Entries {
			if i := v.index(entry.Key.Value); i >= 0 && !entry.IsMerge() && fields[i].Value.node != entry.Value {
				fields[i] = Field{new(converter).convert(entry.Key), new(converter).convert(entry.Value)}
			}
		}
	}
	for i, field := range fields {
		fields[i].Value = field.Value.withOwnKeysWinning()
	}
	for i, item := range items {
		items[i] = item.withOwnKeysWinning()
	}
	return v.with(fields, items)
}

// AsWritten returns a scalar as a parser gives it that is asked for a string: a date stays a date.
func (v *Value) AsWritten() text.Text {
	if v != nil && v.node != nil && v.node.Kind == yamlpos.Scalar {
		return v.node.Text()
	}
	return v.Text()
}

// RepeatedKey finds a key that one map has twice, of which Helm would take the later.
// The problem's message starts with who refuses it.
func (v *Value) RepeatedKey(refusal string) *problem.Problem {
	var search func(node *yamlpos.Node) *problem.Problem
	search = func(node *yamlpos.Node) *problem.Problem {
		children, seen := slices.Clone(node.Items), map[string]*yamlpos.Node{}
		for _, entry := range node.Entries {
			if first := seen[entry.Key.Value]; first != nil && !entry.IsMerge() {
				p := Invalid(entry.Key.Place(), "%s, since %s is written twice", refusal, entry.Key.Value)
				p.Related = []problem.Related{{Message: "it is first written here", At: first.Place().Span}}
				return p
			}
			seen[entry.Key.Value], children = entry.Key, append(children, entry.Value)
		}
		for _, child := range children {
			if p := search(child); p != nil {
				return p
			}
		}
		return nil
	}
	return search(cmp.Or(v.Written(), &yamlpos.Node{}))
}

// Scalar12 returns a scalar in the Go type that the parser of YAML 1.2 gives it.
func (v *Value) Scalar12() (typed any) {
	word := v.String()
	isBare := v.Written() != nil && v.node.Style == yamlpos.Plain && v.node.Tag == ""
	mayBeTime := isBare && len(word) >= len("2024-1-2") && word[4] == '-'
	keepsType := v.IsNull() || v.Shape() == lint.String && !mayBeTime
	if keepsType || (&yamlv3.Node{Kind: yamlv3.ScalarNode, Value: word}).Decode(&typed) != nil {
		return v.Data()
	}
	return typed
}

// IsBlank reports whether the value is a null for which nothing is written.
func (v *Value) IsBlank() bool { return v.IsNull() && v.Written() != nil && v.node.Value == "" }
