package eval

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"sigs.k8s.io/yaml"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

func jsonEncode(c *call) *Value { return c.encode(stdlib.JSONEncodeFunc) }

func yamlEncode(c *call) *Value { return c.encode(ctyyaml.YAMLEncodeFunc) }

// encode gives the very text that Terraform would, tied to the expressions
// that it was made of. JSON is YAML, so one parser finds the positions in both.
func (c *call) encode(encoder function.Function) *Value {
	v := c.args[0]
	if v.mayBeEmpty() || !c.run.spend(v.size, c.at) {
		return unknown(c.at)
	}
	result, err := encoder.Call([]cty.Value{v.withStandIns().cty})
	if err != nil || !result.IsKnown() {
		return c.refuse(err)
	}
	encoded := result.AsString()
	parse := sync.OnceValues(func() ([]*yamlpos.Node, error) { return yamlpos.Parse(text.Plain(encoded)) })
	return c.reworded(text.New(encoded, text.Origin{
		Locate: func(r text.Range) text.Place {
			if documents, _ := parse(); len(documents) > 0 {
				return v.locate(documents[0], r)
			}
			return v.Place()
		},
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			var old, wanted any
			if yaml.Unmarshal([]byte(encoded), &old) != nil ||
				yaml.Unmarshal([]byte(encoded[:r.Start]+with+encoded[r.End:]), &wanted) != nil ||
				lint.ShapeOf(old) != lint.ShapeOf(wanted) {
				return nil, false
			}
			var change config.Change
			v.become(&change, nil, old, wanted)
			edits, ok := change.Edits()
			return edits, ok && len(edits) > 0
		},
	}))
}

// withStandIns returns v with a string in place of each unknown.
func (v *Value) withStandIns() *Value {
	if !v.IsKnown() {
		return scalar(cty.StringVal(v.String()), v.at)
	}
	return v.transform((*Value).withStandIns)
}

// locate returns the expression behind a range of the node that encodes v.
func (v *Value) locate(node *yamlpos.Node, r text.Range) text.Place {
	holds := func(n *yamlpos.Node) bool { return n.Start <= r.Start && r.End <= n.End }
	switch {
	case v.IsMap() && len(node.Entries) == len(v.items):
		i, _ := slices.BinarySearchFunc(node.Entries, r.Start, func(entry *yamlpos.Entry, at int) int {
			return entry.End - at
		})
		if i < len(v.items) && holds(node.Entries[i].Key) {
			return v.keys[i].via(v.trail...).Place()
		}
		if i < len(v.items) && holds(node.Entries[i].Value) {
			return v.items[i].via(v.trail...).locate(node.Entries[i].Value, r)
		}
	case v.IsList() && len(node.Items) == len(v.items):
		i, _ := slices.BinarySearchFunc(node.Items, r.Start, func(item *yamlpos.Node, at int) int { return item.End - at })
		if i < len(v.items) && holds(node.Items[i]) {
			return v.items[i].via(v.trail...).locate(node.Items[i], r)
		}
	}
	return v.Place()
}

// become adds to a change what turns v, which Helm reads as old, into wanted.
// Use is the attribute that holds v, if there is one.
func (v *Value) become(change *config.Change, use *config.Attribute, old, wanted any) {
	oldMap, _ := old.(map[string]any)
	wantedMap, wantsMap := wanted.(map[string]any)
	oldList, _ := old.([]any)
	wantedList, wantsList := wanted.([]any)
	wantedString, wantsString := wanted.(string)
	switch {
	case reflect.DeepEqual(old, wanted):
	case v.IsMap() && wantsMap:
		change.Sharing(v.IsShared(), func(own *config.Change) { v.becomeMap(own, oldMap, wantedMap) })
	case v.IsList() && wantsList && len(wantedList) == len(v.items) && len(oldList) == len(v.items):
		for i, item := range v.Items() {
			item.become(change, nil, oldList[i], wantedList[i])
		}
	case v.cty.Type() == cty.String && wantsString:
		change.Include(v.Text().Edit(v.text.All(), wantedString))
	case use != nil && len(wantedList) == 1 && reflect.DeepEqual(old, wantedList[0]):
		change.Wrap("[", use.Value.Part, "]")
	case use != nil && !use.Value.Holds(v.at) && lint.ShapeOf(wanted).IsScalar() &&
		(v.String() == wanted || v.String() == config.Spell(wanted)):
		// A variable's type would undo a change to its value.
		conversions := map[lint.Shape]string{lint.String: "tostring(", lint.Number: "tonumber(", lint.Boolean: "tobool("}
		change.Wrap(conversions[lint.ShapeOf(wanted)], use.Value.Part, ")")
	default:
		v.Rewrite(change, wanted)
	}
}

func (v *Value) becomeMap(change *config.Change, old, wanted map[string]any) {
	var removed []*Value
	for i, key := range v.keys {
		if value, stays := wanted[key.name()]; stays {
			v.items[i].become(change, v.body.Attribute(key.name()), old[key.name()], value)
		} else {
			removed = append(removed, key)
		}
	}
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(name string) bool { return v.lookup(name) != nil })
	if len(removed) == 1 && len(added) == 1 && reflect.DeepEqual(old[removed[0].name()], wanted[added[0]]) {
		change.Include(removed[0].Text().Edit(removed[0].text.All(), added[0]))
		return
	}
	for _, key := range removed {
		// A moved value is written anew, which must not freeze a reference or lose a comment.
		attribute := v.body.Attribute(key.name())
		if attribute == nil || len(attribute.Value.Syntax.Variables()) > 0 || attribute.Value.HasComment() {
			change.Refuse()
			return
		}
		change.Remove(attribute.Whole())
	}
	for _, name := range added {
		change.Add(v.body, name, config.Spell(wanted[name]))
	}
}
