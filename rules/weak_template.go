package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func weakTemplate(_ *lint.Pass, f *lint.Failure, o *lint.Override) (d lint.Diagnostic) {
	// A plain word in the same place does better.
	outcome, isMisread := map[lint.Stage]string{lint.Parsing: "so", lint.Decoding: "but"}[f.Stage]
	if f.Need != lint.String || o.Shape() != lint.String || !isMisread {
		return d
	}
	d.Message = fmt.Sprintf("%s is %s, which the template prints without quotes, %s %s", o.Path, describe(o), outcome, reason(f))
	d.Help = "correct the value if it is not meant so; the template needs | quote, or | nindent for several lines"
	// Quotes would only carry such an expression into the manifest.
	if f.Unquoted && !helmExpression.MatchString(text(o.Value)) {
		d.Fixes = addQuotes(o)
	}
	return d
}

func addQuotes(o *lint.Override) []lint.Suggestion {
	return []lint.Suggestion{replace(o, strconv.Quote(text(o.Value)), "Add quotes for the template to print", true)}
}

// harmless takes the meaning out of what YAML acts on, and keeps the rest of a text.
var harmless = strings.NewReplacer(" #", " _", `\t`, "_t", `\n`, "_n", `\r`, "_r", `\b`, "_b")

// alteredByParser finds a string that is printed, and read back differently.
func alteredByParser(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	s, _ := o.Value.(string)
	tame := harmless.Replace(s)
	// A \n is often meant to become a line break; a Windows path never is.
	accidental := strings.Contains(s, " #") || strings.Contains(s, `:\`)
	_, quoted := unquote(s)
	if !accidental || tame == s || quoted || strings.Contains(s, "\n") || !p.Usage(o.Path).Direct {
		return d
	}
	for _, change := range try(p, o, tame).Fields {
		if after, _ := change.After.(string); strings.Contains(after, tame) && !strings.Contains(text(change.Before), s) {
			return lint.Diagnostic{
				Severity: lint.Warning, Help: "the template needs | quote", Fixes: addQuotes(o),
				Message: fmt.Sprintf("%s does not reach %s whole: the template prints it without quotes, so YAML reads a comment or an escape in it", o.Path, change.Object),
			}
		}
	}
	return d
}
