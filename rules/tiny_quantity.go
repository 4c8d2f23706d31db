package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helmvet/helmvet/lint"
)

var (
	// tinyAmount matches 512 and 512m, which are less than a megabyte.
	tinyAmount = regexp.MustCompile(`^([1-9]\d{0,4}(?:\.\d+)?)(m?)$`)
	bytesNamed = regexp.MustCompile(`(?i)(memory|storage|size|sizeLimit)$`)
	binaryUnit = regexp.MustCompile(`[KMGT]i$`)
)

func tinyQuantity(p *lint.Pass) {
	for o := range p.Overrides {
		meant := withUnit(p, o)
		if meant == "" || p.RepeatsDefault(o) {
			continue
		}
		// Other programs, such as Java and nginx, do mean megabytes by m.
		if !slices.ContainsFunc(p.Try(lint.Change{Override: o, Value: meant}).Fields, func(change lint.FieldChange) bool {
			within := change.Field.Parent().Last().Key
			return change.After == meant && slices.Contains([]string{"requests", "limits", "emptyDir"}, within)
		}) {
			continue
		}
		why := "a number with no unit counts bytes"
		if strings.HasSuffix(textOf(o), "m") {
			why = "m means thousandths of a byte"
		}
		p.Report(lint.Diagnostic{
			Override: o, Fixes: []lint.Suggestion{replace(o, meant, "Write "+meant, false)},
			Message: fmt.Sprintf("%s is %s, and to Kubernetes %s; did you mean %s?", o.Path, textOf(o), why, meant),
		})
	}
}

// withUnit returns a tiny amount of memory or storage in the unit that is likely meant, or "" for any other value.
func withUnit(p *lint.Pass, o *lint.Override) string {
	if !o.Shape().IsScalar() || !bytesNamed.MatchString(o.Path.Last().Key) {
		return ""
	}
	amount := tinyAmount.FindStringSubmatch(textOf(o))
	if amount == nil {
		return ""
	}
	usual, _ := p.Default(o.Path)
	isMemory := strings.HasSuffix(strings.ToLower(o.Path.Last().Key), "memory")
	switch whole, _, _ := strings.Cut(amount[1], "."); {
	case amount[2] == "m", isMemory && len(whole) > 2:
		return amount[1] + "Mi"
	case !isMemory && binaryUnit.MatchString(text(usual)):
		return amount[1] + binaryUnit.FindString(text(usual))
	}
	return amount[1] + "Gi"
}
