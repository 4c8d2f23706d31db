package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func weakTemplate(p *lint.Pass) {
	for f := range blamed(p) {
		o := f.Culprit
		// A plain word in the same place does better.
		isMisread := f.Stage == lint.Parsing || f.Stage == lint.Decoding
		if f.Need != lint.String || o.Shape() != lint.String || !isMisread {
			continue
		}
		s := text(o.Value)
		outcome := "so " + reason(f)
		if f.Stage == lint.Decoding {
			outcome = "but " + reason(f)
		}
		d := lint.Diagnostic{
			Failure: f,
			Message: fmt.Sprintf("%s is %s, which the template prints without quotes, %s", o.Path, describe(o), outcome),
			Help:    "correct the value if it is not meant so; the template needs | quote, or | nindent for several lines",
		}
		// Quotes would only carry such an expression into the manifest.
		if f.Unquoted && !helmExpression.MatchString(s) {
			d.Fixes = []lint.Suggestion{replace(o, strconv.Quote(s), "Add quotes for the template to print", true)}
		}
		p.Report(d)
	}

	for o := range p.Overrides {
		if object := alteredByParser(p, o); object != "" {
			p.Report(lint.Diagnostic{
				Override: o, Severity: lint.Warning, Help: "the template needs | quote",
				Message: fmt.Sprintf("%s does not reach %s whole: the template prints it without quotes, so YAML reads a comment or an escape in it", o.Path, object),
				Fixes:   []lint.Suggestion{replace(o, strconv.Quote(text(o.Value)), "Add quotes for the template to print", true)},
			})
		}
	}
}

// harmless takes the meaning out of what YAML acts on, and keeps the rest of a text.
var harmless = strings.NewReplacer(" #", " _", `\t`, "_t", `\n`, "_n", `\r`, "_r", `\b`, "_b")

// alteredByParser returns the object that a string is printed in and read back differently, or "".
func alteredByParser(p *lint.Pass, o *lint.Override) string {
	s, _ := o.Value.(string)
	tame := harmless.Replace(s)
	// A \n is often meant to become a line break; a Windows path never is.
	accidental := strings.Contains(s, " #") || strings.Contains(s, `:\`)
	_, quoted := unquote(s)
	if !accidental || tame == s || quoted || strings.Contains(s, "\n") || !p.Usage(o.Path).Direct || p.RepeatsDefault(o) {
		return ""
	}
	for _, change := range p.Try(lint.Change{Override: o, Value: tame}).Fields {
		if after, _ := change.After.(string); strings.Contains(after, tame) && !strings.Contains(text(change.Before), s) {
			return change.Object
		}
	}
	return ""
}
