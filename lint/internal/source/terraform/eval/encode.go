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
			edits, ok := v.become(nil, old, wanted).Edits()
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

// become returns what turns v, which Helm reads as old, into wanted.
// Use is the attribute that holds v, if there is one.
func (v *Value) become(use *config.Attribute, old, wanted any) (change config.Change) {
	oldMap, _ := old.(map[string]any)
	wantedMap, wantsMap := wanted.(map[string]any)
	oldList, _ := old.([]any)
	wantedList, wantsList := wanted.([]any)
	wantedString, wantsString := wanted.(string)
	switch {
	case reflect.DeepEqual(old, wanted):
		return change
	case v.IsMap() && wantsMap:
		return v.becomeMap(oldMap, wantedMap).SharedIf(v.IsShared())
	case v.IsList() && wantsList && len(wantedList) == len(v.items) && len(oldList) == len(v.items):
		for i, item := range v.Items() {
			change = change.And(item.become(nil, oldList[i], wantedList[i]))
		}
		return change
	case v.cty.Type() == cty.String && wantsString:
		return config.Edit(v.Text(), wantedString)
	case use != nil && len(wantedList) == 1 && reflect.DeepEqual(old, wantedList[0]):
		return use.Value.Wrap("[", "]")
	case use != nil && !use.Value.Holds(v.at) && lint.ShapeOf(wanted).IsScalar() &&
		(v.String() == wanted || v.String() == config.Spell(wanted)):
		// A variable's type would undo a change to its value.
		conversions := map[lint.Shape]string{lint.String: "tostring(", lint.Number: "tonumber(", lint.Boolean: "tobool("}
		return use.Value.Wrap(conversions[lint.ShapeOf(wanted)], ")")
	}
	return v.Rewrite(wanted)
}

func (v *Value) becomeMap(old, wanted map[string]any) (change config.Change) {
	var removed []*Value
	for i, key := range v.keys {
		if value, stays := wanted[key.name()]; stays {
			change = change.And(v.items[i].become(v.body.Attribute(key.name()), old[key.name()], value))
		} else {
			removed = append(removed, key)
		}
	}
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), v.Has)
	if len(removed) == 1 && len(added) == 1 && reflect.DeepEqual(old[removed[0].name()], wanted[added[0]]) {
		return change.And(config.Edit(removed[0].Text(), added[0]))
	}
	for _, key := range removed {
		// A moved value is written anew, which must not freeze a reference or lose a comment.
		attribute := v.body.Attribute(key.name())
		if attribute == nil || !attribute.Value.IsPlain() {
			return config.Impossible
		}
		change = change.And(attribute.Whole().Remove())
	}
	for _, name := range added {
		change = change.And(v.body.Add(name, config.Spell(wanted[name])))
	}
	return change
}
