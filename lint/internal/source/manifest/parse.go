package manifest

import (
	"errors"
	"fmt"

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
