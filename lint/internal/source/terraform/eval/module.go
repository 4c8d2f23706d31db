package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A Module is one instance of a module. Nothing in it is evaluated until it is needed.
type Module struct {
	*config.Module
	// Parent and Call are nil for the root module.
	Parent *Module
	Call   *config.Block

	run *Run
	// arguments is the scope of Call, with this instance's count or each.
	arguments *Scope
	// inputs are the files that set the root module's variables.
	inputs []*config.Body
	// includes holds what a file of Terragrunt can read of those that it includes.
	includes *Value
	values   map[string]*remembered
	children map[string]*calls
}

// calls are the instances that one module block makes.
type calls struct {
	modules []*Module
	// over is the block's count or for_each. It is nil if there is none.
	over *Value
}

// Root returns the root module, with its variables set.
func (r *Run) Root(tree *config.Module) *Module {
	root := r.module(tree)
	root.inputs = r.readInputs()
	return root
}

func (r *Run) module(tree *config.Module) *Module {
	return &Module{Module: tree, run: r, values: map[string]*remembered{}, children: map[string]*calls{}}
}

// Scope returns the scope of the module's top level.
func (m *Module) Scope() *Scope { return &Scope{run: m.run, module: m} }

// Instances returns the instances of the module that a module block calls, and its count or for_each.
func (m *Module) Instances(call *config.Block) (modules []*Module, over *Value) {
	return m.calls(call).modules, m.calls(call).over
}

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
	scopes, made.over = m.Expand(call)
	for _, scope := range scopes {
		child := m.run.module(tree)
		child.Parent, child.Call, child.arguments = m, call, scope
		made.modules = append(made.modules, child)
	}
	return made
}

// Expand returns a scope for each instance of a block, and its count or for_each. Where that is
// unknown, one instance with an unknown index stands for all. Where it fails, there is none.
func (m *Module) Expand(block *config.Block) (scopes []*Scope, over *Value) {
	top, at, failures := m.Scope(), block.Header.Place(), len(m.run.failures)
	switch count, forEach := block.Attribute("count"), block.Attribute("for_each"); {
	case m.isDisabled(block):
		return nil, unknown(at)
	case count != nil:
		over = top.evalAs(count.Value, cty.Number)
		n, isKnown := over.integer()
		instance := func(index *Value) *Scope { return top.with("count", object([]Entry{named("index", index)}, at)) }
		if !isKnown {
			scopes, over = []*Scope{instance(unknown(at))}, unknown(at)
		}
		for i := range min(n, maxInstances+1-m.run.instances) {
			scopes = append(scopes, instance(scalar(cty.NumberIntVal(int64(i)), at)))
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
	default:
		scopes = []*Scope{top}
	}
	if m.run.instances += len(scopes); m.run.instances > maxInstances {
		m.run.exceed(at, "it has more than %d instances of modules and releases", maxInstances)
	}
	if m.run.IsExhausted() || len(m.run.failures) > failures {
		return nil, unknown(at)
	}
	return scopes, over
}

// isDisabled reports whether OpenTofu's lifecycle.enabled is known to be false.
func (m *Module) isDisabled(block *config.Block) bool {
	return slices.ContainsFunc(block.Nested("lifecycle"), func(lifecycle *config.Block) bool {
		return m.isSet(lifecycle, "enabled", "false")
	})
}

func (e Entry) asObject() *Value {
	return object([]Entry{named("key", e.Key), named("value", e.Value)}, e.Value.at)
}

// absolute resolves a path as Terraform does, against the root module.
func (r *Run) absolute(path string) string { return workspace.Absolute(r.Locate(path)) }

func (m *Module) concealIfSensitive(block *config.Block, v *Value) *Value {
	if m.isSensitive(block) {
		return m.run.Conceal(v)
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

// metaArguments are Terraform's own, and no part of a block's value.
var metaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}

// Block returns a block as an object. Its nested blocks become a list of
// objects under their type, with dynamic ones expanded, so that both of a
// provider's syntaxes give the same value.
func (s *Scope) Block(body *config.Body) *Value {
	var entries []Entry
	for _, attribute := range body.Attributes {
		if !slices.Contains(metaArguments, attribute.Name) {
			entries = append(entries, Entry{bareKey(attribute.Name, attribute.Key), s.Eval(attribute.Value)})
		}
	}
	nested := map[string][]*Value{}
	for _, block := range body.Blocks {
		if !slices.Contains(metaArguments, block.Type) {
			nested[block.Makes()] = append(nested[block.Makes()], s.expandBlock(block)...)
		}
	}
	for blockType, blocks := range nested {
		entries = append(entries, named(blockType, tuple(blocks, body.Nested(blockType)[0].Header.Place())))
	}
	v := object(entries, body.Header.Place())
	v.body = body
	return v
}

func (s *Scope) expandBlock(block *config.Block) []*Value {
	if block.Type != "dynamic" {
		return []*Value{s.Block(block.Body)}
	}
	forEach, contents := block.Attribute("for_each"), block.Nested("content")
	if forEach == nil || len(contents) != 1 {
		return []*Value{s.run.fail(block.Header.Place(), "a dynamic block needs for_each and one content block")}
	}
	entries, isKnown := s.entries(s.Eval(forEach.Value), forEach.Value)
	if !isKnown {
		return []*Value{unknown(forEach.Value.Place())}
	}
	iterator := block.Makes()
	if renamed := block.Attribute("iterator"); renamed != nil {
		iterator = renamed.Value.Reference()
	}
	blocks := make([]*Value, len(entries))
	for i, entry := range entries {
		blocks[i] = s.with(iterator, entry.asObject()).Block(contents[0].Body)
	}
	return blocks
}
