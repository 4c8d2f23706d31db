package eval

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/source/terraform/config"
)

// A decoder ties the value of a template's literal part to the way it is written.
type decoder func(raw text.Text, value string) text.Text

func unquoted(raw text.Text, value string) text.Text {
	return text.Quoting{
		Escape: func(fragment string) (string, bool) { return config.EscapeTemplate(fragment), true },
	}.Decoded(raw, value)
}

// heredoc returns the decoder for a heredoc, given with its markers.
func heredoc(written string) decoder {
	if !strings.HasPrefix(written, "<<-") {
		return unquoted
	}
	return func(raw text.Text, value string) text.Text {
		offsets := sync.OnceValue(func() []int { return alignFromEnd(raw.String(), value) })
		return text.New(value, text.Origin{
			Locate: func(r text.Range) text.Place {
				if offsets() == nil || r.Start == r.End {
					return unquoted(raw, value).Locate(r)
				}
				return raw.Locate(text.Range{Start: offsets()[r.Start], End: offsets()[r.End-1] + 1})
			},
			Edit: func(r text.Range, with string) ([]text.Edit, bool) {
				if offsets() == nil {
					return unquoted(raw, value).Edit(r, with)
				}
				indented := strings.ReplaceAll(config.EscapeTemplate(with), "\n", "\n"+heredocMargin(written))
				return raw.Edit(text.Range{Start: offsets()[r.Start], End: offsets()[r.End]}, indented)
			},
		})
	}
}

// alignFromEnd returns the offset in raw of each byte of value, and of its end.
// Going backwards leaves out the margin rather than the indentation after it.
// It returns nil if value is more than raw with bytes left out.
func alignFromEnd(raw, value string) []int {
	offsets := make([]int, len(value)+1)
	offsets[len(value)] = len(raw)
	for i := len(value) - 1; i >= 0; i-- {
		if offsets[i] = strings.LastIndexByte(raw[:offsets[i+1]], value[i]); offsets[i] < 0 {
			return nil
		}
		if offsets[i] > 0 && (strings.HasPrefix(raw[offsets[i]-1:], "$${") || strings.HasPrefix(raw[offsets[i]-1:], "%%{")) {
			offsets[i]--
		}
	}
	return offsets
}

// heredocMargin returns the indentation that <<- strips.
func heredocMargin(written string) string {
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
		return s.template(e, syntax, unquoted)
	}
	return s.Eval(e)
}

// A rendering collects the output of one template.
type rendering struct {
	source *config.Source
	decode decoder
	texts  []text.Text
	bytes  int
	// line is the start of the last line, as far as it can be indentation.
	line      string
	sensitive bool
}

func (s *Scope) template(e config.Expr, syntax *hclsyntax.TemplateExpr, decode decoder) *Value {
	out := &rendering{source: e.Source, decode: decode}
	s.render(out, syntax)
	if !s.run.spend(out.bytes/bytesPerStep, e.Place()) {
		return unknown(e.Place())
	}
	v := fromText(text.Concat(out.texts...), e.Place())
	v.sensitive = out.sensitive
	return v
}

func (out *rendering) add(t text.Text) {
	const longestMargin = 200
	s := t.String()
	out.texts, out.bytes = append(out.texts, t), out.bytes+len(s)
	if end := strings.LastIndexByte(s, '\n'); end >= 0 {
		out.line, s = "", s[end+1:]
	}
	out.line += s[:min(len(s), longestMargin-len(out.line))]
}

func (s *Scope) render(out *rendering, template hclsyntax.Expression) {
	syntax, ok := template.(*hclsyntax.TemplateExpr)
	if !ok {
		return
	}
	for _, part := range syntax.Parts {
		e := out.source.Expr(part)
		if out.bytes/bytesPerStep > maxValueSize || !s.run.spend(1, e.Place()) {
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
	if !v.IsList() && !v.IsMap() {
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
	if template, ok := body.(*hclsyntax.TemplateExpr); ok {
		for _, part := range template.Parts {
			if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
				lines.WriteString(literal.Val.AsString())
			} else {
				lines.WriteString(text.StandIn)
			}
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
	insert := func(at int, s string) ([]text.Edit, bool) {
		return decode(e.Source.Text.Slice(at, at), "").Edit(text.Range{}, s)
	}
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
			var change config.Change
			if before != "" {
				change.Include(insert(start, before))
			}
			if after != "" {
				change.Include(insert(e.End+length+1, after))
			}
			return change.Edits()
		},
	})
}
