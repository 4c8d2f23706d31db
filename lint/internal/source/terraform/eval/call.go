package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A call is a function with its arguments evaluated.
type call struct {
	*Scope
	name string
	args []*Value
	at   text.Place
}

// A builtin is one of Terraform's functions.
type builtin struct {
	// least is the number of arguments that run may rely on.
	least int
	run   func(*call) *Value
}

func (s *Scope) newCall(name string, at text.Place, args ...*Value) *call {
	return &call{Scope: s, name: name, args: args, at: at}
}

func (s *Scope) call(e config.Expr, syntax *hclsyntax.FunctionCallExpr) *Value {
	c := s.newCall(strings.TrimPrefix(syntax.Name, "core::"), e.Place())
	if c.name == "try" || c.name == "can" {
		return c.try(e.Source, syntax.Args)
	}
	for _, argument := range syntax.Args {
		c.args = append(c.args, s.Eval(e.Source.Expr(argument)))
	}
	if last := len(c.args) - 1; syntax.ExpandFinal {
		if !c.args[last].IsList() {
			return unknown(c.at)
		}
		c.args = append(c.args[:last], c.args[last].Items()...)
	}
	// A function that is not in the table is as unknown as timestamp() is.
	f, found := builtins[c.name]
	if !found && s.run.reading.file != "" {
		f, found = terragruntFunction(c.name)
	}
	switch {
	case !found || s.run.IsExhausted():
		return unknown(c.at)
	case len(c.args) < f.least:
		return s.run.fail(c.at, "%s lacks an argument", c.name)
	}
	return f.run(c)
}

// try is both try and can, which alone see their arguments unevaluated.
func (c *call) try(source *config.Source, arguments []hclsyntax.Expression) *Value {
	for _, argument := range arguments {
		v, succeeded := c.run.attempt(func() *Value { return c.Eval(source.Expr(argument)) })
		switch {
		case c.name == "can" && succeeded && !v.IsKnown():
			return unknown(c.at)
		case c.name == "can":
			return scalar(cty.BoolVal(succeeded), c.at)
		case succeeded:
			return v
		}
	}
	return c.run.fail(c.at, "no argument of %s has a value", c.name)
}

func (c *call) isSensitive() bool {
	return slices.ContainsFunc(c.args, func(argument *Value) bool { return argument.sensitive })
}

// refuse records that the function does not take these arguments.
func (c *call) refuse(err error) *Value {
	if err == nil || c.isSensitive() { // The error may quote them.
		return c.run.fail(c.at, "%s refuses its arguments", c.name)
	}
	return c.run.fail(c.at, "%s refuses its arguments: %v", c.name, err)
}

// invoke has HCL call one of go-cty's functions. A failure gives an unknown.
func (c *call) invoke(f function.Function) cty.Value {
	syntax := &hclsyntax.FunctionCallExpr{Name: c.name}
	for _, argument := range c.args {
		if !c.run.spend(argument.size, c.at) {
			return cty.DynamicVal
		}
		syntax.Args = append(syntax.Args, &hclsyntax.LiteralValueExpr{Val: argument.cty})
	}
	result, diagnostics := syntax.Value(&hcl.EvalContext{Functions: map[string]function.Function{c.name: f}})
	if diagnostics.HasErrors() {
		return c.refuse(errors.New(diagnostics[0].Detail)).cty
	}
	return result
}

// apply runs one of go-cty's functions. An element of a list that it gives has
// the origin of an equal element of the arguments. All else lands on the call.
func (c *call) apply(f function.Function) *Value {
	result := c.invoke(f)
	v := retrace(result, nil, c.at)
	if !v.IsList() {
		return c.computed(result)
	}
	var given []*Value
	for _, argument := range c.args {
		given = append(given, argument.Items()...)
	}
	items := equals(result, given)
	for i := range items {
		if items[i] == nil {
			items[i] = c.derived(v.items[i])
		}
	}
	return retrace(result, tuple(items, c.at), c.at)
}

// computed returns a result that is written nowhere. A number gives no secret away.
func (c *call) computed(value cty.Value) *Value {
	v := retrace(value, nil, c.at)
	if value.Type() == cty.Number {
		return v
	}
	return c.derived(v)
}

// derived counts the making of a result, which is as sensitive as the arguments.
func (c *call) derived(v *Value) *Value {
	if c.run.spend(v.size, c.at); c.isSensitive() {
		return c.run.Conceal(v)
	}
	return v
}

// reworded returns a string that was put together from the arguments' own text.
func (c *call) reworded(texts ...text.Text) *Value {
	bytes := 0
	for _, t := range texts {
		bytes += len(t.String())
	}
	if !c.run.spend(len(texts)+bytes/bytesPerStep, c.at) {
		return unknown(c.at)
	}
	v := fromText(text.Concat(texts...), c.at)
	v.sensitive = c.isSensitive()
	return v
}

// text returns argument i as a string, which may be unknown.
func (c *call) text(i int) *Value {
	v, err := c.args[i].convertTo(cty.String)
	if err != nil || v.IsNull() {
		return c.refuse(err)
	}
	return v
}
