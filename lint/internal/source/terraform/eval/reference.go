package eval

import (
	"path"
	"slices"
	"strings"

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
func (m *Module) resolve(root, name string, rest []string, at text.Place) (*Value, []string) {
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
	case reference == "data.template_file" && len(rest) == 2 && rest[1] == "rendered":
		return m.remember(reference+"."+rest[0], at, func() *Value { return m.renderedTemplate(rest[0], at) }), nil
	case (root == "random_password" || root == "random_string") && m.Block("resource", reference) != nil:
		if len(rest) > 0 && rest[len(rest)-1] == "result" {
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
func (m *Module) outputs(call *config.Block, steps []string, at text.Place) *Value {
	made := m.calls(call)
	if made.over != nil && len(steps) > 0 {
		steps = steps[1:]
	}
	var objects []*Value
	for _, child := range made.modules {
		objects = append(objects, child.outputObject(steps, at))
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

func (m *Module) outputObject(steps []string, at text.Place) *Value {
	var entries []Entry
	for _, output := range m.All("output") {
		value := output.Attribute("value")
		if value == nil || len(steps) > 0 && steps[0] != output.Name() {
			continue
		}
		entries = append(entries, named(output.Name(), m.remember("output."+output.Name(), at, func() *Value {
			return m.concealIfSensitive(output, m.Scope().Eval(value.Value))
		})))
	}
	return object(entries, at)
}

// IsShared reports whether something else may read the literal behind v, so that a fix must leave it alone.
func (v *Value) IsShared() bool { return slices.ContainsFunc(v.trail, text.Stop.IsShared) }

// AsData is Text for a use that is not that of a values file. Any program may read a file of data.
func (v *Value) AsData() text.Text {
	t := v.Text()
	return t.SharedIf(func() bool { return t.Place().File != v.at.File })
}

// isOnlyUse reports whether a reference is the only one to the value that it leads to.
func (s *Scope) isOnlyUse(use config.Expr, reference hcl.Traversal, v *Value) bool {
	root := reference.RootName()
	if s.bound(root) != nil || s.module == nil {
		mentions, isKnown := use.Source.Mentions(reference, use.Part)
		return isKnown && mentions == 1
	}
	isNamed := root == "var" || root == "local"
	if !isNamed || !s.run.isOwnFile(v.at.File) || s.run.hasTests() {
		return false
	}
	total := 0
	for _, file := range s.module.Files {
		mentions, isKnown := file.Source.Mentions(reference, config.Part{})
		if total += mentions; !isKnown {
			return false
		}
	}
	return total == 1
}

// hasTests reports whether `terraform test` has files for the root module, which may read any of its values.
func (r *Run) hasTests() bool {
	files := slices.Concat(r.Reader.List(r.Dir), r.Reader.List(path.Join(r.Dir, "tests")))
	return slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, "test.hcl") })
}

// isOwnFile reports whether no other root module can read a file. Any may be given a file of variables.
func (r *Run) isOwnFile(file *text.File) bool {
	if file == nil || strings.Contains(path.Base(file.Path), ".tfvars") {
		return false
	}
	if path.Ext(file.Path) == ".hcl" && (r.Unit == nil || path.Dir(file.Path) != r.Unit.Dir) {
		return false
	}
	return r.repository.IsLinked == nil || !r.repository.IsLinked(file.Path)
}

// isReadElsewhere reports whether a module names a file again, outside its releases.
func (m *Module) isReadElsewhere(file string, call text.Place) bool {
	name := path.Base(file)
	for _, body := range m.Files {
		for _, block := range body.Blocks {
			mentions := strings.Count(block.String(), name)
			if block.Holds(call) {
				mentions--
			}
			if mentions > 0 && !strings.HasPrefix(block.Label(0), "helm_") {
				return true
			}
		}
	}
	return false
}
