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
)

func tinyQuantity(p *lint.Pass, o *lint.Override) (d lint.Diagnostic) {
	meant := withUnit(o)
	// Other programs, such as Java and nginx, do mean megabytes by m.
	isForKubernetes := func(change lint.FieldChange) bool {
		within := change.Field.Parent().Last().Key
		return change.After == meant && slices.Contains([]string{"requests", "limits", "emptyDir"}, within)
	}
	if meant == "" || !slices.ContainsFunc(try(p, o, meant).Fields, isForKubernetes) {
		return d
	}
	why := "a number with no unit counts bytes"
	if strings.HasSuffix(textOf(o), "m") {
		why = "m means thousandths of a byte"
	}
	d.Message = fmt.Sprintf("%s is %s, and to Kubernetes %s; did you mean %s?", o.Path, textOf(o), why, meant)
	d.Fixes = write(o, meant, false)
	return d
}

// withUnit returns a tiny amount of memory or storage in the unit that is likely meant, or "" for any other value.
func withUnit(o *lint.Override) string {
	if !o.Shape().IsScalar() || !bytesNamed.MatchString(o.Path.Last().Key) {
		return ""
	}
	amount := tinyAmount.FindStringSubmatch(textOf(o))
	if amount == nil {
		return ""
	}
	// 512 is meant as megabytes, and 8 as gigabytes.
	isMemory := strings.HasSuffix(strings.ToLower(o.Path.Last().Key), "memory")
	if whole, _, _ := strings.Cut(amount[1], "."); amount[2] == "m" || isMemory && len(whole) > 2 {
		return amount[1] + "Mi"
	}
	return amount[1] + "Gi"
}
