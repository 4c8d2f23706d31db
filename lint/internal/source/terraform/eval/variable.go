package eval

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
	"github.com/helmvet/helmvet/lint/internal/text"
	"github.com/helmvet/helmvet/lint/internal/workspace"
)

// readInputs returns the files that set the root module's variables, weakest
// first. One that cannot be read is nil.
func (r *Run) readInputs() []*config.Body {
	var standard, automatic, given []string
	for _, file := range r.Reader.List(r.Dir) {
		switch name := strings.TrimSuffix(path.Base(file), ".json"); {
		case name == "terraform.tfvars":
			standard = append(standard, file)
		case strings.HasSuffix(name, ".auto.tfvars"):
			automatic = append(automatic, file)
		}
	}
	for _, file := range r.VarFiles {
		given = append(given, workspace.Clean(file))
	}
	var inputs []*config.Body
	for _, file := range slices.Concat(standard, automatic, given) {
		inputs = append(inputs, r.Reader.File(file))
	}
	return inputs
}

func (m *Module) variable(name string) *Value {
	declaration := m.Block("variable", name)
	want, defaults := declaredType(declaration)
	var v *Value
	if m.Parent == nil {
		v = m.input(declaration, want)
	} else if argument := m.Call.Attribute(name); argument != nil {
		v = m.arguments.Eval(argument.Value)
	}
	if v == nil || v.IsNull() && m.isSet(declaration, "nullable", "false") {
		fallback := declaration.Attribute("default")
		if fallback == nil {
			return unknown(declaration.Header.Place())
		}
		v = m.Scope().Eval(fallback.Value)
	}
	if !m.run.afford(v.size, v.at) {
		return unknown(v.at)
	}
	if defaults != nil {
		v = retrace(defaults.Apply(v.cty), v, declaration.Header.Place())
	}
	converted, err := v.convertTo(want)
	if err != nil {
		m.concealIfSensitive(declaration, v)
		return m.run.report(problem.Problem{
			Rule: "not-checked", At: v.Place(),
			Message: fmt.Sprintf("this value went unchecked: it does not fit the type of var.%s (%v)", name, err),
		})
	}
	return m.concealIfSensitive(declaration, converted)
}

// declaredType returns a variable's type. One that cannot be read admits anything.
func declaredType(declaration *config.Block) (cty.Type, *typeexpr.Defaults) {
	if attribute := declaration.Attribute("type"); attribute != nil {
		if want, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(attribute.Value.Syntax); !diagnostics.HasErrors() {
			return want, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}

// input returns the strongest value given for a root variable, or nil.
func (m *Module) input(declaration *config.Block, want cty.Type) *Value {
	name, at := declaration.Name(), declaration.Header.Place()
	fromOutside := func(raw, how string) *Value {
		at.Trail = []text.Stop{{Span: at.Span, Message: "the value comes from " + how}}
		given := text.Computed(raw, at)
		if want.IsPrimitiveType() || declaration.Attribute("type") == nil {
			return fromText(given, at)
		}
		expr, failure := config.ParseExpression(given)
		if failure != nil {
			return m.run.report(*failure)
		}
		return m.Scope().Eval(expr)
	}
	for _, assignment := range slices.Backward(m.run.Vars) {
		if raw, found := strings.CutPrefix(assignment, name+"="); found {
			return fromOutside(raw, "--var")
		}
	}
	for _, file := range slices.Backward(m.inputs) {
		if file == nil {
			return unknown(at)
		}
		if attribute := file.Attribute(name); attribute != nil {
			return m.Scope().Eval(attribute.Value)
		}
	}
	if raw := m.run.Getenv("TF_VAR_" + name); raw != "" {
		return fromOutside(raw, "TF_VAR_"+name)
	}
	return nil
}
