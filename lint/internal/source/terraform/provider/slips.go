package provider

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
	"github.com/helmvet/helmvet/lint/internal/base/rule"
	"github.com/helmvet/helmvet/lint/internal/base/text"
	"github.com/helmvet/helmvet/lint/internal/finding/problem"
	"github.com/helmvet/helmvet/lint/internal/helm/values"
)

// slipIn returns the first stop with a kind of slip among the places of a word in a text.
func slipIn(t text.Text, word string, kind text.SlipKind) (stop text.Stop, at text.Range, found bool) {
	for s := t.String(); !found; {
		length := strings.Index(s[at.End:], word)
		if length < 0 {
			break
		}
		at = text.Range{Start: at.End + length, End: at.End + length + len(word)}
		// Empty text before the word may still have the trail that replace has taken from it.
		stop, found = t.Locate(text.Range{Start: at.Start + 1, End: at.Start + 2}).SlipOf(kind)
	}
	return stop, at, found
}

// checkUnknownCommas reports a value that is known only at deploy time, but for the comma in it.
func (b *builder) checkUnknownCommas(e *entry) {
	t := e.value.Text()
	stop, at, found := slipIn(t, text.StandIn, text.AddsComma)
	if !found || strings.HasPrefix(t.String(), "{") {
		return
	}
	p := problem.Problem{
		Rule: rule.SetSyntax, Severity: lint.Warning, Key: e.key(), At: t.Locate(at),
		Message: fmt.Sprintf("%s, and a comma ends the value of %s", stop.Message, e.name),
		Help:    "a list needs set_list, and text with commas is easiest to give in values",
	}
	if edits := stop.Slip.Edits; edits != nil && !text.AnyShared(edits) && !e.value.IsShared() {
		p.Fixes = []problem.Fix{{Title: stop.Slip.Title, Edits: edits}}
	} else {
		p.Fixes = e.wrap("replace(", escapingCommas).Fix("Escape the commas", edits == nil)
	}
	b.report.add(p)
}

// checkPlaceholders reports a template that is read with file.
func (b *builder) checkPlaceholders(layer values.Layer) {
	stop, at, found := slipIn(layer.Text, "${", text.LeavesUnfilled)
	if !found {
		return
	}
	place := layer.Text.Locate(at)
	key := values.Merge([]values.Layer{layer}).KeyAt(place.File.Path, place.Start)
	if line := place.File.Line(place.File.LineAt(place.Start)); key == nil && strings.Contains(line.String(), "#") {
		return // It stands in a comment.
	}
	b.report.add(problem.Problem{
		Rule: rule.UnexpandedVariable, Key: key, At: text.Place{Span: stop.Span},
		Message: stop.Message + ", so Helm gets ${…} as it is; use templatefile()",
		Related: []problem.Related{{Message: "this placeholder is deployed", Key: key, At: place.Span}},
	})
}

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
