package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

type remembered struct {
	value *Value // nil while it is being evaluated
	read  []string
}

// remember evaluates a named value once. Terraform does so whether or not it
// is used, so a try() around the use catches nothing.
func (m *Module) remember(name string, at text.Place, evaluate func() *Value) *Value {
	r, known := m.run, m.values[name]
	if known == nil {
		known = &remembered{}
		m.values[name] = known
		before := len(r.failures)
		known.read = r.Reads(func() { known.value = evaluate() })
		r.settled, r.failures = append(r.settled, r.failures[before:]...), r.failures[:before]
	}
	if known.value == nil {
		return unknown(at) // It refers to itself.
	}
	r.noteRead(known.read...)
	return known.value
}

// resolve returns the value that root.name refers to, and the steps that are
// left to take from there.
func (m *Module) resolve(root, name string, rest hcl.Traversal, at text.Place) (*Value, hcl.Traversal) {
	reference := root + "." + name
	switch local, isLocal := m.Locals[name]; {
	case root == "var" && m.Block("variable", name) != nil:
		return m.remember(reference, at, func() *Value { return m.variable(name) }), rest
	case root == "local" && isLocal:
		return m.remember(reference, at, func() *Value { return m.Scope().Eval(local) }), rest
	case root == "include" && m.includes != nil:
		return m.includes.Get(name), rest
	case root == "module" && m.Block("module", name) != nil:
		return m.outputs(m.Block("module", name), rest, at), rest
	case reference == "data.template_file" && len(rest) == 2 && attributeName(rest[1]) == "rendered":
		return m.remember(reference+"."+attributeName(rest[0]), at, func() *Value {
			return m.renderedTemplate(attributeName(rest[0]), at)
		}), nil
	case (root == "random_password" || root == "random_string") && m.Block("resource", reference) != nil:
		if len(rest) > 0 && attributeName(rest[len(rest)-1]) == "result" {
			return m.generated(m.Block("resource", reference), at), nil
		}
	case reference == "path.module":
		return scalar(cty.StringVal(relative(m.run.Dir, m.Dir)), at), rest
	case reference == "path.root":
		return scalar(cty.StringVal("."), at), rest
	case reference == "path.cwd":
		return scalar(cty.StringVal(m.run.absolute(".")), at), rest
	case reference == "terraform.workspace" && m.run.Getenv("TF_WORKSPACE") != "":
		return scalar(cty.StringVal(m.run.Getenv("TF_WORKSPACE")), at), rest
	}
	return unknown(at), nil
}

// outputs returns the value of module.NAME. If the steps that follow name one
// output, the others are left out: they may depend on what is being evaluated.
func (m *Module) outputs(call *config.Block, steps hcl.Traversal, at text.Place) *Value {
	made := m.calls(call)
	if made.over != nil && len(steps) > 0 {
		steps = steps[1:]
	}
	var only string
	if len(steps) > 0 {
		only = attributeName(steps[0])
	}
	var objects []*Value
	for _, child := range made.modules {
		objects = append(objects, child.outputObject(only, at))
	}
	switch {
	case m.run.IsExhausted() || made.over != nil && !made.over.IsKnown():
		return unknown(at)
	case made.over == nil:
		return objects[0]
	case call.Attribute("count") != nil:
		return tuple(objects, at)
	}
	entries := made.over.Entries()
	for i, entry := range entries {
		if entry.Key.cty.Type() != cty.String || !entry.Key.IsKnown() || entry.Key.IsNull() {
			return unknown(at)
		}
		entries[i].Value = objects[i]
	}
	return object(entries, at)
}

func (m *Module) outputObject(only string, at text.Place) *Value {
	var entries []Entry
	for _, output := range m.All("output") {
		value := output.Attribute("value")
		if value == nil || only != "" && only != output.Name() {
			continue
		}
		entries = append(entries, named(output.Name(), m.remember("output."+output.Name(), at, func() *Value {
			return m.concealIfSensitive(output, m.Scope().Eval(value.Value))
		})))
	}
	return object(entries, at)
}

func attributeName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}
