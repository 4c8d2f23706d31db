package provider

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
)

var (
	versionKey = regexp.MustCompile(`(?i)(tag|version)$`)
	bareNumber = regexp.MustCompile(`^\d+(\.\d+)?$`)
)

// checkNumber reports a version that is written as a number of HCL. Terraform
// drops its zeros before Helm sees it, so no general rule can.
func (b *builder) checkNumber(e *entry) {
	at := e.value.Place()
	if at.File == nil || !versionKey.MatchString(e.key().Last().Key) || !bareNumber.MatchString(at.String()) {
		return
	}
	written, given := at.String(), e.value.String()
	number, _ := strconv.ParseFloat(written, 64)
	if written == given || strconv.FormatFloat(number, 'f', -1, 64) != given {
		return
	}
	b.report.add(problem.Problem{
		Rule: rule.MangledValue, Key: e.key(), At: at,
		Message: fmt.Sprintf("%s is written %s but reaches Helm as %s: Terraform takes it for a number", e.key(), written, given),
		Fixes: []problem.Fix{{Title: "Make it a string", Safe: true, Edits: []text.Edit{
			{Span: at.Span, With: strconv.Quote(written), Shared: e.value.IsShared()},
		}}},
	})
}
