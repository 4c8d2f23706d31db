package eval

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/workspace"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// readInputs returns the files that set the root module's variables, weakest
// first. One that cannot be read is nil.
func (r *Run) readInputs() []*config.Body {
	var standard, automatic []string
	for _, file := range r.Reader.List(r.Dir) {
		switch name := strings.TrimSuffix(path.Base(file), ".json"); {
		case name == "terraform.tfvars":
			standard = append(standard, file)
		case strings.HasSuffix(name, ".auto.tfvars"):
			automatic = append(automatic, file)
		}
	}
	var inputs []*config.Body
	for _, file := range slices.Concat(standard, automatic, r.VarFiles) {
		inputs = append(inputs, r.Reader.File(workspace.Clean(file)))
	}
	return inputs
}

// FindSecrets evaluates the sensitive variables that nothing has needed, since
// they may be written beside a line that is shown.
func (m *Module) FindSecrets() {
	for _, declaration := range m.All("variable") {
		if m.isSensitive(declaration) {
			m.resolve("var", declaration.Name(), nil, declaration.Header.Place())
			m.concealUnparsedInputs()
		}
	}
}

// concealUnparsedInputs hides the value on the line where a file of variables
// stops parsing, since it may be that of a sensitive one.
func (m *Module) concealUnparsedInputs() {
	for _, p := range m.run.Reader.Problems {
		if file := p.At.File; p.Rule == rule.FileSyntax && strings.Contains(path.Base(file.Path), ".tfvars") {
			line := file.Line(file.LineAt(p.At.Start))
			line.Start += len(assignedName.FindString(line.String()))
			m.run.Secrets = append(m.run.Secrets, line.Text())
		}
	}
}

var assignedName = regexp.MustCompile(`^\s*(?:"?[\w-]+"?\s*[=:]\s+)?`)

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
	m.run.spend(v.size, v.at)
	if defaults != nil {
		written := declaration.Attribute("type").Value
		v = retrace(defaults.Apply(v.cty), m.withOptionals(v, written), written.Place())
	}
	converted, err := v.convertTo(want)
	if err != nil {
		m.concealIfSensitive(declaration, v)
		return m.run.report(*problem.Unchecked(v.Place(), "this value went unchecked: it does not fit the type of var.%s (%v)", name, err))
	}
	return m.concealIfSensitive(declaration, converted)
}

// declaredType returns a variable's type. One that cannot be read admits anything.
func declaredType(declaration *config.Block) (cty.Type, *typeexpr.Defaults) {
	if attribute := declaration.Attribute("type"); attribute != nil {
		want, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(attribute.Value.Syntax)
		if !diagnostics.HasErrors() {
			return want, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}

// withOptionals fills in the defaults that optional() gives within a type, as
// a model of where they are written.
func (m *Module) withOptionals(v *Value, typeExpr config.Expr) *Value {
	constructor, ok := typeExpr.Syntax.(*hclsyntax.FunctionCallExpr)
	if !ok || len(constructor.Args) == 0 {
		return v
	}
	inner := typeExpr.Source.Expr(constructor.Args[0])
	members := inner.Object()
	switch {
	case constructor.Name == "optional":
		if v.IsNull() && len(constructor.Args) > 1 {
			v = m.Scope().Eval(typeExpr.Source.Expr(constructor.Args[1]))
		}
		return m.withOptionals(v, inner)
	case members == nil || !v.IsMap():
		return v.transform(func(item *Value) *Value { return m.withOptionals(item, inner) })
	}
	entries := v.Entries()
	for _, member := range members.Attributes {
		key := bareKey(member.Name, member.Key)
		if i, found := v.position(member.Name); found {
			key = entries[i].Key
		}
		entries = append(entries, Entry{key, m.withOptionals(v.Get(member.Name), member.Value)})
	}
	filled := object(entries, v.Place())
	filled.literal, filled.body = v.literal, v.body
	return filled
}

// input returns the strongest value given for a root variable, or nil.
func (m *Module) input(declaration *config.Block, want cty.Type) *Value {
	name, at := declaration.Name(), declaration.Header.Place()
	fromOutside := func(raw, how string) *Value {
		at.Trail = []text.Stop{{Span: at.Span, Message: "the value comes from " + how}}
		return m.parsed(fromText(text.Computed(raw, at), at), declaration, want)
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
	return m.unitInput(declaration, want)
}

// parsed returns what a variable makes of text from outside. Only a complex type has it parsed.
func (m *Module) parsed(given *Value, declaration *config.Block, want cty.Type) *Value {
	if want.IsPrimitiveType() || declaration.Attribute("type") == nil {
		return given
	}
	expr, failure := config.ParseExpression(given.Text())
	if failure != nil {
		return m.run.report(*failure)
	}
	return m.Scope().Eval(expr)
}
