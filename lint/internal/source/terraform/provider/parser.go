package provider

import (
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm"
)

// This file makes up for what Helm 3's parser, which helmvet uses, refuses or
// drops and Helm 2's does not.

// keepingEmptyField returns a pair from which Helm 3 makes what Helm 2 does.
// Helm 3 drops a new list item if the text ends at the = of its field, as in
// "list[0].field=", but not if a comma follows.
func keepingEmptyField(pair text.Text) text.Text {
	last := pair.String()[strings.LastIndexByte(pair.String(), ',')+1:]
	if name, value, isPair := strings.Cut(last, "="); isPair && value == "" && strings.Contains(name, "]") {
		return text.Concat(pair, text.Plain(","))
	}
	return pair
}

// isPastHelm3Limits reports whether a key is too deep, or has too large an
// index, for Helm 3. Helm 2 has no such limits.
func isPastHelm3Limits(key lint.Path) bool {
	level := 0
	for i, step := range key {
		if i > 0 && !step.IsIndex && !key[i-1].IsIndex {
			level++
		}
		if step.Index > helm.MaxIndex || level > helm.MaxDots {
			return true
		}
	}
	return false
}

func (b *builder) skipPastLimits(e *entry) {
	b.report.add(problem.Problem{
		Rule: rule.NotChecked, Severity: lint.Info, At: e.name.Place(),
		Message: "this entry went unchecked: its name is too deep, or has too large an index, for the parser in helmvet",
	})
	b.addUnknown(e.name.Place())
}
