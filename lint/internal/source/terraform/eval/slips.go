package eval

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// This file marks text that an expression spoils on its way to Helm. Whether
// that does harm shows only where the text arrives.

func slipAt(at text.Place, message string, slip text.Slip) text.Stop {
	return text.Stop{Span: at.Span, Message: message, IsOnlyUse: text.Always, Slip: &slip}
}

var bareComma = regexp.MustCompile(`(^|[^\\]),`)

// joinedUnknown returns what join makes of a list that is known only at deploy time.
func (c *call) joinedUnknown(separator text.Text) *Value {
	if !bareComma.MatchString(separator.String()) {
		return unknown(c.at)
	}
	slip := text.Slip{Kind: text.AddsComma, Title: "Escape the comma"}
	slip.Edits, _ = separator.Edit(separator.All(), strings.ReplaceAll(separator.String(), ",", `\,`))
	stop := slipAt(c.at, "join puts a comma between the items", slip)
	return fromText(text.Unknown(c.at).Via(stop), c.at)
}

// generated returns the result of a random_password or a random_string.
func (m *Module) generated(resource *config.Block, at text.Place) *Value {
	special := resource.Attribute("override_special")
	if special == nil || !strings.Contains(special.Value.Literal(), ",") || m.isSet(resource, "special", "false") {
		return unknown(at)
	}
	message := "override_special lets " + resource.Name() + " hold a comma"
	stop := slipAt(special.Value.Place(), message, text.Slip{Kind: text.AddsComma})
	return fromText(text.Unknown(at).Via(stop), at)
}

// placeholder matches ${name} and ${var.name}, but not $${name}.
var placeholder = regexp.MustCompile(`(?:^|[^$])(\$\{\s*([A-Za-z_][\w-]*)[^{}\n]*\})`)

// markPlaceholders marks those in a file's content that are meant for Terraform.
// Other programs have the same syntax, so the name of the file or of the variable has to tell.
func (c *call) markPlaceholders(name string, content text.Text) text.Text {
	s, marked := content.String(), text.Splice{Source: content}
	for _, match := range placeholder.FindAllStringSubmatchIndex(s, -1) {
		variable := s[match[4]:match[5]]
		isTemplate := strings.HasSuffix(path.Ext(name), "tpl") && variable == strings.ToLower(variable)
		if isTemplate || path.Ext(name) == ".tftpl" || c.module.declares(variable) {
			stop := slipAt(c.at, "file() fills in no placeholder", text.Slip{Kind: text.LeavesUnfilled})
			marked.Replace(text.Range{Start: match[2], End: match[3]}, content.Slice(match[2], match[3]).Via(stop))
		}
	}
	return marked.Text()
}

// declares reports whether a name means something in a module, which may be nil.
func (m *Module) declares(name string) bool {
	if m == nil {
		return false
	}
	_, isLocal := m.Locals[name]
	return name == "var" || name == "local" || isLocal || m.Block("variable", name) != nil
}

// markUnindented marks the later lines of an interpolation that stands indented, if they are not.
func (out *rendering) markUnindented(t text.Text, e config.Expr, v *Value) text.Text {
	s := t.String()
	first, rest, _ := strings.Cut(strings.TrimRight(s, "\r\n"), "\n")
	if rest == "" {
		return t
	}
	before := out.written.String()[strings.LastIndexByte(out.written.String(), '\n')+1:]
	margin := len(before)
	isFlush := strings.HasPrefix(v.at.String(), "yamlencode(") // Its lines may be indented, but not for this place.
	for line := range strings.Lines(rest) {
		content := strings.TrimLeft(line, " ")
		isFlush = isFlush || strings.TrimSpace(content) != "" && len(line)-len(content) < margin
	}
	if margin == 0 || strings.Trim(before, " -") != "" || !isFlush {
		return t
	}
	slip := text.Slip{Kind: text.Misplaces, Title: "Indent the other lines too"}
	change := e.Wrap(fmt.Sprintf("indent(%d, ", margin), ")")
	if call, isCall := e.Syntax.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "indent" && len(call.Args) == 2 {
		change = e.Source.Expr(call.Args[0]).Replace(fmt.Sprint(margin))
	}
	slip.Edits, _ = change.Edits()
	stop := slipAt(e.Place(), "only the first line of this text is indented by "+fmt.Sprint(margin), slip)
	return text.Concat(t.Slice(0, len(first)), t.Slice(len(first), len(s)).Via(stop))
}

// dottedName matches example.com/team and a.b, but not 1.5.
var dottedName = regexp.MustCompile(`^[A-Za-z_][\w-]*([./][\w-]+)+$`)

// objectKey evaluates the key of an object. Terraform refuses one with dots and no quotes.
func (s *Scope) objectKey(e config.Expr) *Value {
	name := e.String()
	root, _, _ := strings.Cut(name, ".")
	isReference := s.bound(root) != nil || s.module.declares(root) || root == "module" || root == "data"
	if e.Source.Dialect != config.Native || !dottedName.MatchString(name) || isReference ||
		!strings.Contains(name, "/") && s.module.hasResource(name) {
		return s.evalAs(e, cty.String)
	}
	s.run.settled = append(s.run.settled, problem.Problem{
		Rule: rule.FileSyntax, At: e.Place(),
		Message: "the key " + name + " has no quotes, so Terraform reads a reference, and refuses it",
		Fixes:   e.Wrap(`"`, `"`).Fix("Put the key in quotes", true),
	})
	return scalar(cty.StringVal(name), e.Place())
}

// hasResource reports whether a reference starts with the address of a resource in a module, which may be nil.
func (m *Module) hasResource(reference string) bool {
	steps := strings.SplitN(reference, ".", 3)
	return m != nil && len(steps) > 1 && m.Block("resource", steps[0]+"."+steps[1]) != nil
}
