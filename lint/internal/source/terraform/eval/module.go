package eval

import (
	"path/filepath"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// A Module is one instance of a module. Nothing in it is evaluated until it is needed.
type Module struct {
	*config.Tree
	// Parent and Call are nil for the root module.
	Parent *Module
	Call   *config.Block

	run *Run
	// arguments is the scope of Call, with this instance's count or each.
	arguments *Scope
	// inputs are the files that set the root module's variables.
	inputs   []*config.Body
	values   map[string]*remembered
	children map[string]*calls
	uses     map[*config.Module]map[string]int
}

type remembered struct {
	value *Value // nil while it is being evaluated
	read  []string
}

// calls are the instances that one module block makes.
type calls struct {
	modules []*Module
	// over is the block's count or for_each. It is nil if there is none.
	over *Value
}

// Root returns the root module, with its variables set.
func (r *Run) Root(tree *config.Tree) *Module {
	r.templates = map[string]config.Expr{}
	root := r.module(tree)
	root.inputs, root.uses = r.readInputs(), map[*config.Module]map[string]int{}
	return root
}

func (r *Run) module(tree *config.Tree) *Module {
	return &Module{Tree: tree, run: r, values: map[string]*remembered{}, children: map[string]*calls{}}
}

// Scope returns the scope of the module's top level.
func (m *Module) Scope() *Scope { return &Scope{run: m.run, module: m} }

// Instances returns the instances of the module that a module block calls.
func (m *Module) Instances(call *config.Block) []*Module { return m.calls(call).modules }

func (m *Module) calls(call *config.Block) *calls {
	made, tree := m.children[call.Name()], m.Children[call.Name()]
	if made != nil {
		return made
	}
	made = &calls{over: unknown(call.Header.Place())}
	if m.children[call.Name()] = made; tree == nil {
		return made
	}
	var scopes []*Scope
	scopes, made.over = m.expand(call)
	for _, scope := range scopes {
		child := m.run.module(tree)
		child.Parent, child.Call, child.arguments, child.uses = m, call, scope, m.uses
		made.modules = append(made.modules, child)
	}
	return made
}

// Expand returns a scope for each instance of a block. Where count or for_each
// is unknown, one instance with an unknown index stands for all. Where it
// fails, there is none.
func (m *Module) Expand(block *config.Block) []*Scope {
	scopes, _ := m.expand(block)
	return scopes
}

func (m *Module) expand(block *config.Block) (scopes []*Scope, over *Value) {
	top, at, failures := m.Scope(), block.Header.Place(), len(m.run.failures)
	admit := func(n int) bool {
		if m.run.instances += n; m.run.instances > maxInstances {
			m.run.exceed(at, "it has more than %d instances of modules and releases", maxInstances)
		}
		return !m.run.IsExhausted()
	}
	switch count, forEach := block.Attribute("count"), block.Attribute("for_each"); {
	case count != nil:
		over = top.evalAs(count.Value, cty.Number)
		n, isKnown := over.integer()
		instance := func(index *Value) *Scope { return top.with("count", object([]Entry{named("index", index)}, at)) }
		if !isKnown && admit(1) {
			scopes, over = []*Scope{instance(unknown(at))}, unknown(at)
		} else if admit(max(n, 0)) {
			for i := range n {
				scopes = append(scopes, instance(scalar(cty.NumberIntVal(int64(i)), at)))
			}
		}
	case forEach != nil:
		over = top.Eval(forEach.Value)
		entries, isKnown := top.entries(over, forEach.Value)
		if !isKnown {
			over = unknown(forEach.Value.Place())
			entries = []Entry{{over, over}}
		}
		for _, entry := range entries {
			scopes = append(scopes, top.with("each", entry.asObject()))
		}
		admit(len(scopes))
	case admit(1):
		scopes = []*Scope{top}
	}
	if m.run.IsExhausted() || len(m.run.failures) > failures {
		return nil, unknown(at)
	}
	return scopes, over
}

func (e Entry) asObject() *Value {
	return object([]Entry{named("key", e.Key), named("value", e.Value)}, e.Value.at)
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
		return m.shared(reference, m.remember(reference, at, func() *Value { return m.variable(name) })), rest
	case root == "local" && isLocal:
		return m.shared(reference, m.remember(reference, at, func() *Value { return m.Scope().Eval(local) })), rest
	case root == "module" && m.Block("module", name) != nil:
		return m.outputs(m.Block("module", name), rest, at), rest
	case reference == "data.template_file" && len(rest) == 2 && attributeName(rest[1]) == "rendered":
		return m.remember(reference+"."+attributeName(rest[0]), at, func() *Value { return m.renderedTemplate(attributeName(rest[0]), at) }), nil
	case reference == "path.module":
		relative, err := filepath.Rel(m.run.absolute("."), absolute(m.Dir))
		if err != nil {
			relative = absolute(m.Dir)
		}
		return scalar(cty.StringVal(filepath.ToSlash(relative)), at), rest
	case reference == "path.root":
		return scalar(cty.StringVal("."), at), rest
	case reference == "path.cwd":
		return scalar(cty.StringVal(m.run.absolute(".")), at), rest
	case reference == "terraform.workspace" && m.run.Getenv("TF_WORKSPACE") != "":
		return scalar(cty.StringVal(m.run.Getenv("TF_WORKSPACE")), at), rest
	}
	return unknown(at), nil
}

// absolute resolves a path as Terraform does, against the root module.
func (r *Run) absolute(path string) string { return absolute(workspace.Join(r.Dir, path)) }

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	return filepath.ToSlash(path)
}

var namedValue = regexp.MustCompile(`\b(?:var|local)\.[\pL\pN_-]+`)

// shared marks a scalar that the module refers to more than once.
func (m *Module) shared(reference string, v *Value) *Value {
	if v.String() == "" {
		return v
	}
	if m.uses[m.Module] == nil {
		m.uses[m.Module] = map[string]int{}
		for _, file := range m.Files {
			for _, use := range namedValue.FindAllString(file.Source.Text.String(), -1) {
				m.uses[m.Module][use]++
			}
		}
	}
	marked := *v
	marked.shared = v.shared || m.uses[m.Module][reference] > 1
	return &marked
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

func (m *Module) concealIfSensitive(block *config.Block, v *Value) *Value {
	if m.isSensitive(block) {
		return m.run.conceal(v)
	}
	return v
}

func (m *Module) isSensitive(block *config.Block) bool {
	return m.isSet(block, "sensitive", "true") || m.isSet(block, "ephemeral", "true")
}

func (m *Module) isSet(block *config.Block, name, to string) bool {
	attribute := block.Attribute(name)
	return attribute != nil && m.Scope().Eval(attribute.Value).String() == to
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
