package eval

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A decoder ties the value of a template's literal part to the way it is written.
type decoder func(raw text.Text, value string) text.Text

// unquoted returns the decoder for a template file, or for a heredoc whose lines lose a margin.
func unquoted(margin string) decoder {
	quoting := text.Quoting{Escape: func(fragment string) (string, bool) {
		return strings.ReplaceAll(config.EscapeTemplate(fragment), "\n", "\n"+margin), true
	}}
	return func(raw text.Text, value string) text.Text {
		// A ~} strips the rest of its line.
		if leadingBreaks(raw.String()) > leadingBreaks(value) {
			_, raw, _ = raw.Cut("\n")
		}
		// A quoting knows only margins of spaces.
		spaced := strings.ReplaceAll(raw.String(), "\n"+margin, "\n"+strings.Repeat(" ", len(margin)))
		return quoting.Decoded(text.New(spaced, text.Origin{Locate: raw.Locate, Edit: raw.Edit}), value)
	}
}

// leadingBreaks counts the line breaks before the first word.
func leadingBreaks(s string) int {
	return strings.Count(s, "\n") - strings.Count(strings.TrimLeft(s, " \t\r\n"), "\n")
}

// heredocMargin returns the indentation that a heredoc, given with its markers, strips.
func heredocMargin(written string) string {
	if !strings.HasPrefix(written, "<<-") {
		return ""
	}
	lines := strings.Split(written, "\n")
	margin, found := "", false
	for _, line := range lines[1 : len(lines)-1] {
		content := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		if strings.TrimSpace(content) != "" && (!found || len(indent) < len(margin)) {
			margin, found = indent, true
		}
	}
	return margin
}

// unquotedTemplate evaluates the result of [config.ParseTemplate].
func (s *Scope) unquotedTemplate(e config.Expr) *Value {
	if syntax, ok := e.Syntax.(*hclsyntax.TemplateExpr); ok {
		return s.template(e, syntax, unquoted(""))
	}
	return s.Eval(e)
}

// A rendering collects the output of one template.
type rendering struct {
	source *config.Source
	decode decoder
	texts  []text.Text
	// written is all of the texts, joined.
	written   strings.Builder
	sensitive bool
}

func (s *Scope) template(e config.Expr, syntax *hclsyntax.TemplateExpr, decode decoder) *Value {
	out := &rendering{source: e.Source, decode: decode}
	s.render(out, syntax)
	s.run.spend(out.written.Len()/bytesPerStep, e.Place())
	v := fromText(text.Concat(out.texts...), e.Place())
	v.sensitive = out.sensitive
	return v
}

func (out *rendering) add(t text.Text) {
	out.texts = append(out.texts, t)
	out.written.WriteString(t.String())
}

// partsOf returns the parts of a template, or of a directive's body.
func partsOf(template hclsyntax.Expression) []hclsyntax.Expression {
	if syntax, ok := template.(*hclsyntax.TemplateExpr); ok {
		return syntax.Parts
	}
	return nil
}

func (s *Scope) render(out *rendering, template hclsyntax.Expression) {
	for _, part := range partsOf(template) {
		e := out.source.Expr(part)
		if out.written.Len()/bytesPerStep > maxValueSize || !s.run.spend(1, e.Place()) {
			return
		}
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		condition, isCondition := part.(*hclsyntax.ConditionalExpr)
		loop, isLoop := part.(*hclsyntax.TemplateJoinExpr)
		switch {
		case isLiteral && literal.Val.Type() == cty.String:
			out.add(out.decode(e.Text(), literal.Val.AsString()))
		case isCondition && strings.HasPrefix(e.String(), "%{"):
			s.renderIf(out, e, condition)
		case isLoop:
			s.renderFor(out, e, loop)
		default:
			v := s.printed(e)
			out.add(out.interpolated(out.markUnindented(v.Text(), e, v), e))
			out.sensitive = out.sensitive || v.sensitive
		}
	}
}

// printed evaluates what a template interpolates.
func (s *Scope) printed(e config.Expr) *Value {
	v := s.Eval(e)
	if !v.IsCollection() {
		return s.as(v, e, cty.String)
	}
	return s.run.report(problem.Problem{
		Rule: rule.ProviderSyntax, At: e.Place(), Message: "this is a list or a map, which Terraform cannot put into a string",
		Help:    "put it in jsonencode(), whose result is YAML too",
		Related: []problem.Related{{Message: "its value comes from here", At: v.Place().Span}},
	})
}

func (s *Scope) renderIf(out *rendering, e config.Expr, syntax *hclsyntax.ConditionalExpr) {
	switch condition := s.evalAs(out.source.Expr(syntax.Condition), cty.Bool); {
	case !condition.IsKnown():
		out.addUnknown(e, syntax.TrueResult)
	case condition.IsTrue():
		s.render(out, syntax.TrueResult)
	default:
		s.render(out, syntax.FalseResult)
	}
}

func (s *Scope) renderFor(out *rendering, e config.Expr, syntax *hclsyntax.TemplateJoinExpr) {
	loop, ok := syntax.Tuple.(*hclsyntax.ForExpr)
	if !ok {
		return
	}
	scopes, isKnown := s.iterations(out.source, loop)
	if !isKnown {
		out.addUnknown(e, loop.ValExpr)
		return
	}
	for _, scope := range scopes {
		scope.render(out, loop.ValExpr)
	}
}

// firstLine finds how the first line of some YAML starts: its indentation, and a dash.
var firstLine = regexp.MustCompile(`^(?:[ \t]*(?:#.*)?\r?\n)*([ \t]*(- )?)`)

// addUnknown stands in for a directive whose outcome is unknown. Lines of
// YAML become one unknown entry or item in their place, so that what is
// around them keeps its structure.
func (out *rendering) addUnknown(directive config.Expr, body hclsyntax.Expression) {
	standIn := text.StandIn
	var lines strings.Builder
	for _, part := range partsOf(body) {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			lines.WriteString(literal.Val.AsString())
		} else {
			lines.WriteString(text.StandIn)
		}
	}
	if strings.Contains(directive.String(), "\n") {
		start := firstLine.FindStringSubmatch(lines.String())
		if standIn = start[0] + text.StandIn; start[2] == "" {
			standIn += ": " + text.StandIn
		}
		standIn += lines.String()[len(strings.TrimRight(lines.String(), " \t\r\n")):]
	}
	out.add(text.Computed(standIn, directive.Place()))
}

// interpolated returns the text of ${e}. A fix that only puts something around
// it, such as quotes, goes into the template and leaves the value alone.
func (out *rendering) interpolated(t text.Text, e config.Expr) text.Text {
	decode := out.decode
	insert := func(at int, s string) config.Change { return config.Edit(decode(e.Source.Text.Slice(at, at), ""), s) }
	return text.New(t.String(), text.Origin{
		Locate: t.Locate,
		Edit: func(r text.Range, with string) ([]text.Edit, bool) {
			template := e.Source.Text.String()
			start, length := strings.LastIndex(template[:e.Start], "${"), strings.IndexByte(template[e.End:], '}')
			old := t.String()
			before, after, wraps := strings.Cut(old[:r.Start]+with+old[r.End:], old)
			if !wraps || old == "" || start < 0 || length < 0 {
				return t.Edit(r, with)
			}
			return insert(start, before).And(insert(e.End+length+1, after)).Edits()
		},
	})
}
