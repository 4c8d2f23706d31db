package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/helmvet/helmvet/cmd/internal/display"
)

// Statistics counts the findings by rule, and the unchecked releases by reason.
func Statistics(out io.Writer, r *Report) {
	byRule := map[string]int{}
	for _, f := range r.Findings {
		byRule[fmt.Sprintf("%s (%s)", f.Rule, f.Severity)]++
	}
	printCounts(out, "Findings by rule", byRule)
	printCounts(out, "Unchecked releases by reason", r.UncheckedBy)
}

func printCounts(out io.Writer, title string, counts map[string]int) {
	if len(counts) > 0 {
		fmt.Fprintf(out, "\n%s:\n", title)
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		fmt.Fprintf(out, "%6d  %s\n", counts[name], display.Line(name))
	}
}
