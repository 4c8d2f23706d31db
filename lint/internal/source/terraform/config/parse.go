package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// HCL's parser recurses without a limit, and takes a hundred times the size
// of its input in memory.
const (
	maxSize    = 2 << 20
	maxNesting = 200
	// maxChained limits the tokens that can nest without brackets: those of
	// conditionals, splats and template directives.
	maxChained = 50_000
	// harmlessSize is too little text to exhaust a stack, however it nests.
	harmlessSize = 16 << 10
)

// ParseTemplate parses a template that has no quotes around it.
func ParseTemplate(t text.Text) (Expr, *problem.Problem) {
	return parseNative(t, hclsyntax.LexTemplate, hclsyntax.ParseTemplate)
}

// ParseExpression parses one expression.
func ParseExpression(t text.Text) (Expr, *problem.Problem) {
	return parseNative(t, hclsyntax.LexExpression, hclsyntax.ParseExpression)
}

type (
	lexer  func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)
	parser func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)
)

func parseNative(t text.Text, lex lexer, parse parser) (Expr, *problem.Problem) {
	source := &Source{Text: t}
	if refusal := source.overLimit(lex); refusal != nil {
		return Expr{}, refusal
	}
	syntax, diagnostics := parse([]byte(t.String()), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return Expr{}, source.syntaxProblem(diagnostics)
	}
	source.Syntax = syntax
	return source.Expr(syntax), nil
}

// CheckJSON returns the problem of a text that is not JSON, or nil.
func CheckJSON(t text.Text) *problem.Problem {
	invalid, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(t.String()), new(json.RawMessage)))
	if !ok {
		return nil
	}
	at := max(int(invalid.Offset)-1, 0)
	return &problem.Problem{
		Rule: rule.FileSyntax, At: t.Locate(text.Range{Start: at, End: at}),
		Message: "this is not valid JSON: " + invalid.Error(),
	}
}

// ParseJSON parses text in one of the JSON dialects.
func ParseJSON(t text.Text, dialect Dialect) (Expr, *problem.Problem) {
	// Unlike HCL's parser, Go's limits nesting.
	if failure := CheckJSON(t); failure != nil {
		return Expr{}, failure
	}
	source := &Source{Text: t, Dialect: dialect}
	syntax, diagnostics := hcljson.ParseExpression([]byte(t.String()), "")
	if diagnostics.HasErrors() {
		return Expr{}, source.syntaxProblem(diagnostics)
	}
	return source.Expr(syntax), nil
}

// parseFile parses a file of configuration or of variables.
func parseFile(path string, t text.Text) (*Body, *problem.Problem) {
	if strings.HasSuffix(path, ".json") {
		return parseJSONFile(path, t)
	}
	source := &Source{Text: t}
	if refusal := source.overLimit(hclsyntax.LexConfig); refusal != nil {
		return nil, refusal
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(t.String()), path, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok || diagnostics.HasErrors() {
		return nil, source.syntaxProblem(diagnostics)
	}
	source.Syntax = body
	return source.body(body), nil
}

func (s *Source) body(syntax *hclsyntax.Body) *Body {
	body := &Body{Part: s.Part(syntax.SrcRange)}
	written := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, attribute := range slices.SortedFunc(maps.Values(syntax.Attributes), written) {
		body.Attributes = append(body.Attributes, &Attribute{
			attribute.Name, s.Part(attribute.NameRange), s.Expr(attribute.Expr),
		})
	}
	for _, block := range syntax.Blocks {
		nested := s.body(block.Body)
		nested.Part = s.Part(hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange))
		nested.Header = s.Part(block.DefRange())
		body.Blocks = append(body.Blocks, &Block{block.Type, block.Labels, nested})
	}
	return body
}

// badEscape is how HCL sums up the error for "a\.b".
const badEscape = "Invalid escape sequence"

// syntaxProblem reports the first error, since the others follow from it.
func (s *Source) syntaxProblem(diagnostics hcl.Diagnostics) *problem.Problem {
	first := diagnostics[0]
	at := s.Part(*cmp.Or(first.Subject, &hcl.Range{}))
	p := &problem.Problem{Rule: rule.FileSyntax, At: at.Place()}
	if first.Summary != badEscape {
		p.Message, p.Help = "Terraform cannot parse this: "+first.Summary, first.Detail
		return p
	}
	// One bad escape is enough to keep a file from parsing, so the fix is for all.
	var doubling Change
	for _, d := range diagnostics {
		if d.Summary == badEscape {
			doubling = doubling.And(s.insert(d.Subject.Start.Byte, `\`))
		}
	}
	p.Message = fmt.Sprintf(`%s is no escape in HCL, which needs \%[1]s to pass the backslash on`, at)
	p.Fixes = doubling.Fix("Double the backslash", true)
	return p
}

func (s *Source) overLimit(lex lexer) *problem.Problem {
	content := s.Text.String()
	switch {
	case len(content) <= harmlessSize:
		return nil
	case len(content) > maxSize:
		return problem.OverLimit(Part{Source: s}.Place(), "this HCL was not read: it is larger than %d MiB", maxSize>>20)
	}
	tokens, _ := lex([]byte(content), "", hcl.InitialPos) // The parser reports the same errors.
	depth, prefixes, chained := 0, 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenBang, hclsyntax.TokenMinus:
			prefixes++
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		case hclsyntax.TokenQuestion, hclsyntax.TokenStar, hclsyntax.TokenTemplateControl:
			if prefixes, chained = 0, chained+1; chained > maxChained {
				return problem.OverLimit(s.Part(token.Range).Place(), "this HCL was not read: it has more than %d conditionals, splats and directives", maxChained)
			}
		default:
			prefixes = 0
		}
		if depth = max(depth+nestingChange[token.Type], 0); depth+prefixes > maxNesting {
			return problem.OverLimit(s.Part(token.Range).Place(), "this HCL was not read: it nests deeper than %d levels", maxNesting)
		}
	}
	return nil
}

var nestingChange = map[hclsyntax.TokenType]int{
	hclsyntax.TokenOBrace: 1, hclsyntax.TokenCBrace: -1,
	hclsyntax.TokenOBrack: 1, hclsyntax.TokenCBrack: -1,
	hclsyntax.TokenOParen: 1, hclsyntax.TokenCParen: -1,
	hclsyntax.TokenTemplateInterp: 1, hclsyntax.TokenTemplateControl: 1, hclsyntax.TokenTemplateSeqEnd: -1,
}
