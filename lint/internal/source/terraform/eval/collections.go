package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/helmvet/helmvet/lint/internal/base/text"
)

// rearranged is a function that moves its arguments' elements about. go-cty
// gives the result, and sources says where each element came from.
func rearranged(f function.Function, sources func(*Value) []*Value) func(*call) *Value {
	return func(c *call) *Value {
		result := c.invoke(f)
		if !result.IsKnown() {
			return unknown(c.at)
		}
		var items []*Value
		for _, argument := range c.args {
			items = append(items, sources(argument)...)
		}
		return retrace(result, tuple(items, c.at), c.at)
	}
}

func keysOf(v *Value) []*Value { return tuple(v.keys, v.at).via(v.trail...).Items() }

func leaves(v *Value) (all []*Value) {
	if !v.IsList() {
		return []*Value{v}
	}
	for _, item := range v.Items() {
		all = append(all, leaves(item)...)
	}
	return all
}

func converted(want cty.Type) func(*call) *Value {
	return func(c *call) *Value {
		c.run.spend(c.args[0].size, c.at)
		v, err := c.args[0].convertTo(want)
		if err != nil {
			return c.refuse(err)
		}
		return v
	}
}

// ofList is a function of the elements of its first argument, which has to be a known list.
func ofList(f func(c *call, items []*Value) *Value) func(*call) *Value {
	return func(c *call) *Value {
		switch list := c.args[0]; {
		case !list.IsKnown() || !c.run.spend(len(list.items), c.at):
			return unknown(c.at)
		case !list.IsList():
			return c.refuse(nil)
		}
		return f(c, c.args[0].Items())
	}
}

func merge(c *call) *Value {
	var entries []Entry
	for _, argument := range c.args {
		switch {
		case !argument.IsKnown() || !c.run.spend(len(argument.items), c.at):
			return unknown(c.at)
		case argument.IsMap():
			entries = append(entries, argument.Entries()...)
		case !argument.IsNull():
			return c.refuse(nil)
		}
	}
	return object(entries, c.at)
}

func lookup(c *call) *Value {
	from, key := c.args[0], c.text(1)
	switch found := from.lookup(key.String()); {
	case !from.IsKnown() || !key.IsKnown():
		return unknown(c.at)
	case found != nil:
		return found
	case !from.IsMap() || len(c.args) < 3:
		return c.refuse(nil)
	case from.cty.Type().IsMapType():
		return c.args[2].unified(from.cty.Type().ElementType())
	}
	return c.args[2]
}

func element(c *call, items []*Value) *Value {
	i, isKnown := c.args[1].integer()
	switch {
	case !isKnown:
		return unknown(c.at)
	case len(items) == 0:
		return c.refuse(nil)
	}
	return items[(i%len(items)+len(items))%len(items)]
}

func one(c *call, items []*Value) *Value {
	switch len(items) {
	case 0:
		return null(c.at)
	case 1:
		return items[0]
	}
	return c.refuse(nil)
}

func length(c *call) *Value {
	if c.args[0].IsMap() || c.args[0].IsList() && !c.args[0].cty.Type().IsSetType() {
		return scalar(cty.NumberIntVal(int64(len(c.args[0].items))), c.at)
	}
	if c.args[0].cty.Type() == cty.String {
		return c.apply(stdlib.StrlenFunc)
	}
	return c.apply(stdlib.LengthFunc)
}

// mayBeEmpty reports whether v is unknown with nothing known about it.
func (v *Value) mayBeEmpty() bool { return v.String() == text.StandIn }

func coalesce(c *call) *Value {
	var types []cty.Type
	for _, argument := range c.args {
		if argument.cty.Type() != cty.DynamicPseudoType {
			types = append(types, argument.cty.Type())
		}
	}
	for _, argument := range c.args {
		switch {
		case argument.mayBeEmpty() || !c.run.spend(argument.size, c.at):
			return unknown(c.at)
		case argument.IsNull() || argument.cty.Type() == cty.String && argument.String() == "":
			continue
		}
		return argument.unified(types...)
	}
	return c.refuse(nil)
}

func compact(c *call, items []*Value) *Value {
	if slices.ContainsFunc(items, (*Value).mayBeEmpty) {
		return unknown(c.at)
	}
	items = slices.DeleteFunc(items, func(item *Value) bool { return item.String() == "" && !item.IsCollection() })
	return converted(cty.List(cty.String))(c.newCall(c.name, c.at, tuple(items, c.at)))
}

// truth is anytrue if one true item decides, and alltrue if one false item does.
func truth(decisive bool) func(*call, []*Value) *Value {
	return func(c *call, items []*Value) *Value {
		switch {
		case slices.ContainsFunc(items, func(item *Value) bool { return item.IsKnown() && item.IsTrue() == decisive }):
			return scalar(cty.BoolVal(decisive), c.at)
		case !c.args[0].cty.IsWhollyKnown():
			return unknown(c.at)
		}
		return scalar(cty.BoolVal(!decisive), c.at)
	}
}

func indexOf(c *call, items []*Value) *Value {
	for i, item := range items {
		switch equal := item.cty.Equals(c.args[1].cty); {
		case !equal.IsKnown() || !c.run.spend(item.size, c.at):
			return unknown(c.at)
		case equal.True():
			return scalar(cty.NumberIntVal(int64(i)), c.at)
		}
	}
	return c.refuse(nil)
}

func sum(c *call, items []*Value) *Value {
	if len(items) == 0 {
		return c.refuse(nil)
	}
	total := scalar(cty.Zero, c.at)
	for _, item := range items {
		total = c.newCall(c.name, c.at, total, item).apply(stdlib.AddFunc)
	}
	return total
}

func setProduct(c *call) *Value {
	size := 1
	for _, argument := range c.args {
		size = min(size*len(argument.items), maxValueSize+1)
	}
	if !c.run.spend(size, c.at) {
		return unknown(c.at)
	}
	return c.apply(stdlib.SetProductFunc)
}
