package rules

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/helmvet/helmvet/lint"
)

func quotedSetValue(p *lint.Pass) {
	for f := range blamed(p) {
		o := f.Culprit
		inner, quoted := quotedString(o)
		if !quoted {
			continue
		}
		d := lint.Diagnostic{Failure: f, Fixes: reshape(p, f)}
		if f.Need == "" || f.Need == lint.String {
			d.Message = fmt.Sprintf("%s keeps its quotes as part of the value, so %s", o.Path, reason(f))
			d.Fixes = []lint.Suggestion{replace(o, inner, "Remove the inner quotes", true)}
		} else {
			d.Message = fmt.Sprintf("%s is a string, quotes included, but the chart needs %s", o.Path, needed(f))
		}
		p.Report(d)
	}

	for o := range p.Overrides {
		inner, quoted := quotedString(o)
		if !quoted || !p.Prints(text(o.Value)) {
			continue
		}
		// In a file that a ConfigMap embeds, the quotes may be that file's own syntax.
		change, reaches := reachesText(p.Try(lint.Change{Override: o, Value: inner}), text(o.Value), inner)
		if reaches && !strings.Contains(text(change.Before), "\n") {
			p.Report(lint.Diagnostic{
				Override: o, Severity: lint.Warning,
				Message: fmt.Sprintf("%s keeps its quotes as part of the value, and they end up in %s", o.Path, change.Object),
				Fixes:   []lint.Suggestion{replace(o, inner, "Remove the inner quotes", true)},
			})
		}
	}
}

// quotedString returns the inside of a --set value that is wrapped in quotes.
func quotedString(o *lint.Override) (inner string, quoted bool) {
	s, _ := o.Value.(string)
	inner, quoted = unquote(s)
	// Plain quotes within a YAML string were put there on purpose; curly ones never are.
	return inner, quoted && (isSetFlag(o) || o.Text == s && s[0] > unicode.MaxASCII)
}
