package rules

import (
	"fmt"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

func ignoredZero(p *lint.Pass) {
	for o := range p.Overrides {
		isZero := o.Shape() == lint.Number && literal(o.Value) == "0"
		if !isZero && o.Value != false || p.RepeatsDefault(o) {
			continue
		}
		switch usage := p.Usage(o.Path); {
		case isZero && usage.Defaulted:
			if printed := printedInPlace(p, o); printed != "" && printed != "0" {
				p.Report(lint.Diagnostic{
					Override: o,
					Message:  fmt.Sprintf("%s is 0, which the template's default function takes for unset, so %s is used instead", o.Path, printed),
					Fixes:    []lint.Suggestion{replace(o, "0", "Give it as a string, which default keeps", true)},
				})
			}
		case !isZero && usage.DefaultsTrue && usage.Off == nil && p.Try(lint.Change{Override: o, Value: true}).None():
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("%s is false, which the template's default function takes for unset, so it stays true", o.Path),
				Help:     "no value can turn this off; the template has to test it with hasKey or kindIs",
			})
		}
	}
}

// printedInPlace returns what stands in the output where a number in the
// override's place would, or "".
func printedInPlace(p *lint.Pass, o *lint.Override) string {
	const marker = "7919"
	for _, change := range p.Try(lint.Change{Override: o, Value: int64(7919)}).Fields {
		prefix, suffix, marked := strings.Cut(text(change.After), marker)
		printed := strings.TrimSuffix(strings.TrimPrefix(text(change.Before), prefix), suffix)
		if marked && lint.ShapeOf(change.Before).IsScalar() && prefix+printed+suffix == text(change.Before) &&
			!strings.Contains(printed, "\n") {
			return printed
		}
	}
	return ""
}
