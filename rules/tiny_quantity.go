package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var (
	milli      = regexp.MustCompile(`^\d{1,5}m$`)
	bytesNamed = regexp.MustCompile(`(?i)(memory|storage|size|sizeLimit)$`)
)

func tinyQuantity(p *lint.Pass) {
	for o := range p.Overrides {
		s, _ := o.Value.(string)
		if !milli.MatchString(s) || !bytesNamed.MatchString(o.Path.Last().Key) {
			continue
		}
		// Other programs, such as Java and nginx, do mean megabytes by m.
		meant := strings.TrimSuffix(s, "m") + "Mi"
		if slices.ContainsFunc(p.Try(lint.Change{Override: o, Value: meant}).Fields, func(change lint.FieldChange) bool {
			within := change.Field.Parent().Last().Key
			return change.Before == s && (within == "requests" || within == "limits" || within == "emptyDir")
		}) {
			p.Report(lint.Diagnostic{
				Override: o,
				Message:  fmt.Sprintf("%s is %s, and to Kubernetes m means thousandths of a byte; did you mean %s?", o.Path, s, meant),
				Fixes:    []lint.Suggestion{replace(o, meant, "Write "+meant, false)},
			})
		}
	}
}
