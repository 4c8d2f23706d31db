package eval

import (
	"errors"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// Planned returns the arguments of a resource, from an object in a plan. Beside them, masks
// of the same structure tell what is sensitive, and what is known only after apply.
func (r *Run) Planned(resource text.Text, arguments, sensitive string) *Value {
	document, failure := config.ParseJSON(resource, config.Data)
	if failure != nil {
		return null(resource.Place())
	}
	get := (&Scope{run: r}).Eval(document).Get
	get(arguments).masked(get(sensitive), func(v, _ *Value) *Value { return r.Conceal(v) })
	return get(arguments).masked(get("after_unknown"), func(_, mask *Value) *Value { return unknown(mask.at) })
}

func jsonDecode(c *call, content *Value) *Value {
	document, failure := config.ParseJSON(content.AsData(), config.Data)
	if failure != nil {
		return c.refuse(errors.New(failure.Message))
	}
	return c.derived(c.Eval(document))
}

func yamlDecode(c *call) *Value {
	content := c.text(0)
	documents, err := yamlpos.Parse(content.AsData())
	if positionErr, ok := errors.AsType[*yamlpos.Error](err); ok && positionErr.OverLimit {
		c.run.exceed(c.at, "%s", positionErr.Message)
	}
	if !c.run.spend(content.size, c.at) {
		return unknown(c.at)
	}
	value, err := ctyyaml.YAMLDecodeFunc.Call([]cty.Value{cty.StringVal(content.String())})
	switch {
	case (err != nil || len(documents) == 0) && !content.IsKnown():
		return unknown(c.at)
	case err != nil:
		return c.refuse(err)
	case len(documents) == 0:
		return c.computed(value)
	}
	return c.derived(fromYAML(value, documents[0], &config.Source{Text: content.AsData(), Dialect: config.Data}))
}

// fromYAML ties a decoded value to the node that it was decoded from.
func fromYAML(value cty.Value, node *yamlpos.Node, source *config.Source) *Value {
	at := node.Place()
	var v *Value
	switch {
	case value.IsNull() || !value.IsKnown():
		return retrace(value, nil, at)
	case value.Type().IsObjectType():
		return fromMapping(value, node, source)
	case value.Type().IsTupleType() && value.LengthInt() == len(node.Items):
		items := make([]*Value, len(node.Items))
		for i, element := range value.AsValueSlice() {
			items[i] = fromYAML(element, node.Items[i], source)
		}
		return tuple(items, at)
	case value.Type() == cty.String && value.AsString() == node.Value:
		v = fromText(StandingFor(node.Text(), at), at)
	default:
		v = retrace(value, nil, at)
	}
	if node.Kind == yamlpos.Scalar && node.Style != yamlpos.Block {
		v.literal = &config.Expr{Part: config.Part{Source: source, Range: node.Range}}
	}
	return v
}

func fromMapping(value cty.Value, node *yamlpos.Node, source *config.Source) *Value {
	written := map[string]*yamlpos.Entry{}
	for _, entry := range node.Merged() {
		written[entry.Key.Value] = entry
	}
	var entries []Entry
	for name, element := range value.AsValueMap() {
		switch entry := written[name]; {
		case strings.Contains(name, text.StandIn):
			return unknown(node.Place())
		case entry == nil:
			entries = append(entries, named(name, retrace(element, nil, node.Place())))
		default:
			key := fromYAML(cty.StringVal(name), entry.Key, source)
			entries = append(entries, Entry{key, fromYAML(element, entry.Value, source)})
		}
	}
	return object(entries, node.Place())
}
