package rules

import (
	"fmt"
	"unicode"

	"github.com/helmvet/helmvet/lint"
)

// failsByQuotes and printsQuotes find the curly quotes that a word processor has put
// into a values file. Quotes in a --set value are found by its readings.
func failsByQuotes(_ *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	if d.Fixes = withoutCurlyQuotes(o); d.Fixes != nil && (f.Need == "" || f.Need == lint.String) {
		d.Message = fmt.Sprintf("%s keeps its quotes as part of the value, so %s", o.Path, reason(f))
	}
	return d
}

func printsQuotes(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	if d.Fixes = withoutCurlyQuotes(o); d.Fixes == nil || !p.Prints(o.Text) {
		return d
	}
	inner, _ := unquote(o.Text)
	if change, reaches := reachesText(try(p, o, inner), o.Text, inner); reaches && !isInFile(change) {
		d.Severity, d.Message = lint.Warning, fmt.Sprintf("%s keeps its quotes as part of the value, and they end up in %s", o.Path, change.Object)
	}
	return d
}

// withoutCurlyQuotes suggests the inside of “a”, which YAML takes for a plain string.
func withoutCurlyQuotes(o *lint.Override) []lint.Suggestion {
	if inner, isQuoted := unquote(o.Text); isQuoted && o.Value == o.Text && o.Text[0] > unicode.MaxASCII {
		return []lint.Suggestion{replace(o, inner, "Remove the curly quotes", true)}
	}
	return nil
}
