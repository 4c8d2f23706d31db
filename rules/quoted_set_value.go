package rules

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
)

// quotedSetValue finds the curly quotes that a word processor has put into a
// values file. Quotes in a --set value are found by its readings.
func quotedSetValue(p *lint.Pass) {
	removal := func(o *lint.Override, inner string) []lint.Suggestion {
		return []lint.Suggestion{replace(o, inner, "Remove the curly quotes", true)}
	}
	for f := range blamed(p) {
		if inner, isQuoted := inCurlyQuotes(f.Culprit); isQuoted && (f.Need == "" || f.Need == lint.String) {
			p.Report(lint.Diagnostic{
				Failure: f, Fixes: removal(f.Culprit, inner),
				Message: fmt.Sprintf("%s keeps its quotes as part of the value, so %s", f.Culprit.Path, reason(f)),
			})
		}
	}
	for o := range p.Overrides {
		inner, isQuoted := inCurlyQuotes(o)
		if !isQuoted || !p.Prints(o.Text) {
			continue
		}
		change, reaches := reachesText(p.Try(lint.Change{Override: o, Value: inner}), o.Text, inner)
		if reaches && !strings.Contains(text(change.Before), "\n") {
			p.Report(lint.Diagnostic{
				Override: o, Severity: lint.Warning, Fixes: removal(o, inner),
				Message: fmt.Sprintf("%s keeps its quotes as part of the value, and they end up in %s", o.Path, change.Object),
			})
		}
	}
}

// inCurlyQuotes returns the inside of “a”, which YAML takes for a plain string.
func inCurlyQuotes(o *lint.Override) (inner string, isQuoted bool) {
	inner, isQuoted = unquote(o.Text)
	return inner, isQuoted && o.Value == o.Text && o.Text[0] > unicode.MaxASCII
}
