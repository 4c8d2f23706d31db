package shell

import (
	"errors"
	"strings"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/base/yamlpos"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

// parsePipeline returns the last document of a pipeline file, since any
// before it is a header.
func (r *runner) parsePipeline(file *text.File) *yamlpos.Node {
	r.code = file.Text()
	documents, err := yamlpos.Parse(r.code)
	if mistake, failed := errors.AsType[*yamlpos.Error](err); failed {
		found := problem.Problem{
			Rule: rule.FileSyntax, At: r.code.Locate(mistake.Range),
			Message: "the pipeline does not parse, so its Helm commands went unchecked: " + mistake.Message,
		}
		if mistake.OverLimit {
			found.Rule = rule.LimitExceeded
		}
		if _, runsHelm := findHelmCommand(r.code); runsHelm {
			r.report(found)
		}
		return nil
	}
	if len(documents) == 0 {
		return nil
	}
	return documents[len(documents)-1]
}

// interpolate replaces the expressions that a CI service evaluates before any
// shell sees the text. Those for which evaluate reports false are unknown.
func interpolate(t text.Text, opening, closing string, evaluate func(expression string) (text.Text, bool)) text.Text {
	var parts []text.Text
	s, done := t.String(), 0
	for {
		before, rest, opened := strings.Cut(s[done:], opening)
		expression, _, closed := strings.Cut(rest, closing)
		if !opened || !closed {
			return text.Concat(append(parts, t.Slice(done, len(s)))...)
		}
		whole := text.Range{
			Start: done + len(before), End: done + len(before) + len(opening) + len(expression) + len(closing),
		}
		at, expression := t.Locate(whole), strings.TrimSpace(expression)
		value, known := evaluate(expression)
		switch {
		case !known || len(value.String()) > maxValueSize:
			value = text.Unknown(at)
		case value.Place().File == nil:
			value = text.Computed(value.String(), at)
		default:
			value = value.Via(text.Stop{Span: at.Span, Message: "it is used here, as " + expression})
		}
		parts, done = append(parts, t.Slice(done, whole.Start), value), whole.End
	}
}
